// Every attribute. The preprocessor is asked about them too.
#pragma once

// X(enumerator, spelling, arguments, subjects)
// Arguments: i integer, f number, s string, e expression; optional after `|`; `*` repeats the one before.
// Subjects: F function, V variable, P parameter, M field, T typedef, B cbuffer, S struct, l loop, i if, s
// switch.
// clang-format off
#define HLSLC_ATTRIBUTES(X)                                                                                  \
  X(AllowUavCondition, "allow_uav_condition", "", "l")                                                       \
  X(Branch, "branch", "", "is")                                                                              \
  X(Call, "call", "", "s")                                                                                   \
  X(FastOpt, "fastopt", "", "l")                                                                             \
  X(Flatten, "flatten", "", "is")                                                                            \
  X(ForceCase, "forcecase", "", "s")                                                                         \
  X(Loop, "loop", "", "l")                                                                                   \
  X(Unroll, "unroll", "|i", "l")                                                                             \
  X(ClipPlanes, "clipplanes", "e|eeeee", "F")                                                                \
  X(Domain, "domain", "s", "F")                                                                              \
  X(EarlyDepthStencil, "earlydepthstencil", "", "F")                                                         \
  X(Experimental, "experimental", "ss", "F")                                                                 \
  X(GroupSharedLimit, "groupsharedlimit", "i", "F")                                                          \
  X(Instance, "instance", "i", "F")                                                                          \
  X(MaxTessFactor, "maxtessfactor", "f", "F")                                                                \
  X(MaxVertexCount, "maxvertexcount", "i", "F")                                                              \
  X(NoInline, "noinline", "", "F")                                                                           \
  X(NumThreads, "numthreads", "iii", "F")                                                                    \
  X(OutputControlPoints, "outputcontrolpoints", "i", "F")                                                    \
  X(OutputTopology, "outputtopology", "s", "F")                                                              \
  X(Partitioning, "partitioning", "s", "F")                                                                  \
  X(PatchConstantFunc, "patchconstantfunc", "s", "F")                                                        \
  X(RootSignature, "rootsignature", "s", "F")                                                                \
  X(Shader, "shader", "s", "F")                                                                              \
  X(WaveOpsIncludeHelperLanes, "waveopsincludehelperlanes", "", "F")                                         \
  X(WaveSize, "wavesize", "i|ii", "F")                                                                       \
  X(WaveSensitive, "wavesensitive", "", "FP")                                                                \
  X(MaybeUnused, "maybe_unused", "", "P")                                                                    \
  X(RayPayload, "raypayload", "", "S")                                                                       \
  X(AllowSparseNodes, "AllowSparseNodes", "", "P")                                                           \
  X(MaxRecords, "MaxRecords", "i", "P")                                                                      \
  X(MaxRecordsSharedWith, "MaxRecordsSharedWith", "s", "P")                                                  \
  X(NodeArraySize, "NodeArraySize", "i", "P")                                                                \
  X(NodeDispatchGrid, "NodeDispatchGrid", "iii", "F")                                                        \
  X(NodeId, "NodeID", "s|i", "FP")                                                                           \
  X(NodeIsProgramEntry, "NodeIsProgramEntry", "", "F")                                                       \
  X(NodeLaunch, "NodeLaunch", "s", "F")                                                                      \
  X(NodeLocalRootArgumentsTableIndex, "NodeLocalRootArgumentsTableIndex", "i", "F")                          \
  X(NodeMaxDispatchGrid, "NodeMaxDispatchGrid", "iii", "F")                                                  \
  X(NodeMaxRecursionDepth, "NodeMaxRecursionDepth", "i", "F")                                                \
  X(NodeShareInputOf, "NodeShareInputOf", "s|i", "F")                                                        \
  X(NodeTrackRWInputSharing, "NodeTrackRWInputSharing", "", "S")                                             \
  X(UnboundedSparseNodes, "UnboundedSparseNodes", "", "P")                                                   \
  X(VkAliasedPointer, "vk::aliased_pointer", "", "VP")                                                       \
  X(VkBinding, "vk::binding", "i|i", "VB")                                                                   \
  X(VkBuiltIn, "vk::builtin", "s", "FPM")                                                                    \
  X(VkCombinedImageSampler, "vk::combinedimagesampler", "", "V")                                             \
  X(VkConstantId, "vk::constant_id", "i", "V")                                                               \
  X(VkCounterBinding, "vk::counter_binding", "i", "V")                                                       \
  X(VkDepthUnchanged, "vk::depth_unchanged", "", "F")                                                        \
  X(VkEarlyAndLateTests, "vk::early_and_late_tests", "", "F")                                                \
  X(VkExtBuiltinInput, "vk::ext_builtin_input", "i", "V")                                                    \
  X(VkExtBuiltinOutput, "vk::ext_builtin_output", "i", "V")                                                  \
  X(VkExtCapability, "vk::ext_capability", "i", "FVPMT")                                                     \
  X(VkExtDecorate, "vk::ext_decorate", "i|i*", "FVPMT")                                                      \
  X(VkExtDecorateId, "vk::ext_decorate_id", "i|e*", "FVPMT")                                                 \
  X(VkExtDecorateString, "vk::ext_decorate_string", "i|s*", "FVPMT")                                         \
  X(VkExtExtension, "vk::ext_extension", "s", "FVPMT")                                                       \
  X(VkExtInstruction, "vk::ext_instruction", "i|s", "F")                                                     \
  X(VkExtLiteral, "vk::ext_literal", "", "P")                                                                \
  X(VkExtReference, "vk::ext_reference", "", "P")                                                            \
  X(VkExtStorageClass, "vk::ext_storage_class", "i", "VP")                                                   \
  X(VkExtTypeDef, "vk::ext_type_def", "ii", "F")                                                             \
  X(VkImageFormat, "vk::image_format", "s", "VM")                                                            \
  X(VkIndex, "vk::index", "i", "FPM")                                                                        \
  X(VkInputAttachmentIndex, "vk::input_attachment_index", "i", "V")                                          \
  X(VkLocation, "vk::location", "i", "FPM")                                                                  \
  X(VkOffset, "vk::offset", "i", "MV")                                                                       \
  X(VkPostDepthCoverage, "vk::post_depth_coverage", "", "F")                                                 \
  X(VkPushConstant, "vk::push_constant", "", "VB")                                                           \
  X(VkShaderRecordExt, "vk::shader_record_ext", "", "VB")                                                    \
  X(VkShaderRecordNv, "vk::shader_record_nv", "", "VB")                                                      \
  X(VkSpvExecutionMode, "vk::spvexecutionmode", "i", "F")                                                    \
  X(VkStencilRefGreaterEqualBack, "vk::stencil_ref_greater_equal_back", "", "F")                             \
  X(VkStencilRefGreaterEqualFront, "vk::stencil_ref_greater_equal_front", "", "F")                           \
  X(VkStencilRefLessEqualBack, "vk::stencil_ref_less_equal_back", "", "F")                                   \
  X(VkStencilRefLessEqualFront, "vk::stencil_ref_less_equal_front", "", "F")                                 \
  X(VkStencilRefUnchangedBack, "vk::stencil_ref_unchanged_back", "", "F")                                    \
  X(VkStencilRefUnchangedFront, "vk::stencil_ref_unchanged_front", "", "F")
// clang-format on
