// The parts of the language that some versions lack, or have only through an extension.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace hlslc::glsl {

constexpr uint32_t NoEsVersion = UINT32_MAX;

struct Facility {
  /// Follows "has no" in an error.
  llvm::StringLiteral what;
  /// The first ESSL that has it by itself.
  uint32_t esVersion = NoEsVersion;
  /// What gives it to an older one, from `esExtensionVersion` on.
  llvm::StringLiteral esExtension = "";
  uint32_t esExtensionVersion = 310;
  /// What GLSL 4.50 needs for it.
  llvm::StringLiteral extension = "";
};

namespace facility {

constexpr Facility everywhere(llvm::StringLiteral what, llvm::StringLiteral extension, uint32_t from = 310) {
  return {what, NoEsVersion, extension, from, extension};
}

// Stages.
inline constexpr Facility Compute{"compute shaders", 310};
inline constexpr Facility Geometry{"geometry shaders", 320, "GL_EXT_geometry_shader"};
inline constexpr Facility Tessellation{"tessellation shaders", 320, "GL_EXT_tessellation_shader"};
inline constexpr Facility Streams{"further output streams"};
inline constexpr Facility EarlyTests{"early depth tests", 310};
inline constexpr Facility PostDepthCoverage{.what = "post-depth coverage",
                                            .extension = "GL_ARB_post_depth_coverage"};
inline constexpr Facility Interlock{.what = "rasterizer-ordered views",
                                    .extension = "GL_ARB_fragment_shader_interlock"};
inline constexpr Facility ComputeQuads =
    everywhere("quads or derivatives in a compute shader", "GL_NV_compute_shader_derivatives", 320);
inline constexpr Facility Demote =
    everywhere("wave operations after a discard", "GL_EXT_demote_to_helper_invocation");

// Types and operations.
inline constexpr Facility Doubles{"type 'double'"};
inline constexpr Facility Int64{.what = "64-bit integers", .extension = "GL_ARB_gpu_shader_int64"};
inline constexpr Facility Atomics64{.what = "64-bit atomic operations",
                                    .extension = "GL_NV_shader_atomic_int64"};
inline constexpr Facility ArraysOfArrays{"arrays of arrays", 310};
inline constexpr Facility Precise{"'precise'", 320, "GL_EXT_gpu_shader5"};
inline constexpr Facility Fma{"fused multiply-add", 320, "GL_EXT_gpu_shader5"};
inline constexpr Facility FineDerivatives{"fine derivatives"};
inline constexpr Facility Barriers{"barriers", 310};
inline constexpr Facility HelperLanes{"test for helper lanes", 310};

// Waves.
inline constexpr Facility Waves = everywhere("wave operations", "GL_KHR_shader_subgroup_basic");
inline constexpr Facility WaveVote = everywhere("wave operations", "GL_KHR_shader_subgroup_vote");
inline constexpr Facility WaveBallot = everywhere("wave operations", "GL_KHR_shader_subgroup_ballot");
inline constexpr Facility WaveShuffle = everywhere("wave operations", "GL_KHR_shader_subgroup_shuffle");
inline constexpr Facility WaveArithmetic = everywhere("wave operations", "GL_KHR_shader_subgroup_arithmetic");
inline constexpr Facility WaveQuad = everywhere("quad operations", "GL_KHR_shader_subgroup_quad");

// Inputs and outputs.
inline constexpr Facility Distances{"clip or cull distances", NoEsVersion, "GL_EXT_clip_cull_distance", 300};
inline constexpr Facility SampleVariables{"sample index, count or coverage", 320, "GL_OES_sample_variables",
                                          300};
inline constexpr Facility SampleInterpolation{"interpolation at a sample or an offset", 320,
                                              "GL_OES_shader_multisample_interpolation", 300};
inline constexpr Facility NoPerspective{"'noperspective'", NoEsVersion,
                                        "GL_NV_shader_noperspective_interpolation", 300};
inline constexpr Facility Components{"vk::component"};
inline constexpr Facility DualSource{"dual-source blending", NoEsVersion, "GL_EXT_blend_func_extended", 300};
inline constexpr Facility PrimitiveInputs{"primitive ID or layer in a pixel shader", 320,
                                          "GL_EXT_geometry_shader"};
inline constexpr Facility Viewports{"viewport arrays"};
inline constexpr Facility EarlyLayer{.what = "layer or viewport before a geometry shader",
                                     .extension = "GL_ARB_shader_viewport_layer_array"};
inline constexpr Facility DrawParameters{.what = "draw parameters",
                                         .extension = "GL_ARB_shader_draw_parameters"};
inline constexpr Facility StencilExport{.what = "stencil output",
                                        .extension = "GL_ARB_shader_stencil_export"};
inline constexpr Facility Multiview = everywhere("multiple views", "GL_OVR_multiview2", 300);
inline constexpr Facility Barycentrics =
    everywhere("barycentrics", "GL_EXT_fragment_shader_barycentric", 320);
inline constexpr Facility ShadingRate = everywhere("shading rates", "GL_EXT_fragment_shading_rate");
inline constexpr Facility InnerCoverage{.what = "inner coverage",
                                        .extension = "GL_NV_conservative_raster_underestimation"};
inline constexpr Facility GeometryPointSize{"point size in a geometry shader", NoEsVersion,
                                            "GL_EXT_geometry_point_size"};
inline constexpr Facility TessellationPointSize{"point size in a tessellation shader", NoEsVersion,
                                                "GL_EXT_tessellation_point_size"};

// Resources.
inline constexpr Facility StorageBuffers{"structured or raw buffers", 310};
inline constexpr Facility Images{"writable textures", 310};
inline constexpr Facility MultisampledImages{"writable multisampled textures"};
inline constexpr Facility ImageAtomics{"atomic operations on texels", 320, "GL_OES_shader_image_atomic"};
inline constexpr Facility ImageFormats{"images of this format", NoEsVersion, "GL_NV_image_formats"};
inline constexpr Facility TypedBuffers{"typed buffers", 320, "GL_EXT_texture_buffer"};
inline constexpr Facility CubeArrays{"arrays of cubes", 320, "GL_EXT_texture_cube_map_array"};
inline constexpr Facility Multisampling{"multisampled textures", 310};
inline constexpr Facility MultisampledArrays{"multisampled texture arrays", 320,
                                             "GL_OES_texture_storage_multisample_2d_array"};
inline constexpr Facility Gather{"gathers", 310};
inline constexpr Facility VariableGather{"gathers at a variable offset", 320, "GL_EXT_gpu_shader5"};
inline constexpr Facility TextureQueries{"way to ask for a texture's levels, samples or level of detail"};
inline constexpr Facility LevelClamp{.what = "clamp on the level of detail",
                                     .extension = "GL_ARB_sparse_texture_clamp"};
inline constexpr Facility ShadowLevels =
    everywhere("comparison at this level", "GL_EXT_texture_shadow_lod", 300);

} // namespace facility
} // namespace hlslc::glsl
