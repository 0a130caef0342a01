# What LLVM's own build would find out about Windows.
set(PACKAGE_NAME LLVM)
set(PACKAGE_VERSION 19.1.0)
set(LLVM_VERSION_MAJOR 19)
set(LLVM_VERSION_MINOR 1)
set(LLVM_VERSION_PATCH 0)
set(LLVM_DEFAULT_TARGET_TRIPLE x86_64-w64-windows-gnu)
set(LLVM_HOST_TRIPLE x86_64-w64-windows-gnu)
set(BUG_REPORT_URL "the authors of hlslc")
# With LLVM_WINDOWS_PREFER_FORWARD_SLASH, a path that is put together is spelt as on Linux, and outputs hold some.
foreach(fact LLVM_ENABLE_THREADS LLVM_HAS_ATOMICS LLVM_WINDOWS_PREFER_FORWARD_SLASH HAVE_ERRNO_H HAVE_FCNTL_H
             HAVE_FENV_H HAVE_MALLOC_H HAVE_SIGNAL_H HAVE_SYS_STAT_H HAVE_SYS_TYPES_H HAVE_DECL_STRERROR_S
             HAVE__CHSIZE_S)
  set(${fact} 1)
endforeach()
foreach(header llvm/include/llvm/Config/config.h llvm/include/llvm/Config/llvm-config.h)
  string(REGEX REPLACE "^[a-z]+/include/" "" name ${header})
  configure_file(${sources}/llvm/${header}.cmake ${include}/${name})
endforeach()

# llvm_library(NAME PRECOMPILE header... FILES folder/stem...)
function(llvm_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PRECOMPILE;FILES")
  add_library(${name} STATIC)
  foreach(stems IN LISTS arg_FILES)
    separate_arguments(stems UNIX_COMMAND "${stems}")
    list(POP_FRONT stems folder)
    list(TRANSFORM stems REPLACE "^.+$" "${sources}/llvm/${folder}/\\0.cpp")
    target_sources(${name} PRIVATE ${stems})
  endforeach()
  target_compile_options(${name} PRIVATE -O2 -std=c++17)
  target_include_directories(${name} PRIVATE ${include})
  target_precompile_headers(${name} PRIVATE ${arg_PRECOMPILE})
endfunction()

llvm_library(llvm-parts
  PRECOMPILE <llvm/ADT/StringExtras.h> <llvm/ADT/StringMap.h> <llvm/Support/CommandLine.h> <llvm/Support/Error.h>
  FILES "llvm/lib/Bitstream/Reader BitstreamReader"
        "llvm/lib/DebugInfo/MSF MSFBuilder MSFCommon MSFError MappedBlockStream"
        "llvm/lib/Support BinaryStreamError BinaryStreamReader BinaryStreamRef BinaryStreamWriter FileOutputBuffer Memory
         TimeProfiler"
        "llvm/lib/TargetParser ARMTargetParser ARMTargetParserCommon Triple"
        "llvm/lib/Support ABIBreak APFloat APInt Allocator BuryPointer Chrono CommandLine ConvertUTF ConvertUTFWrapper
         CrashRecoveryContext DataExtractor Debug DebugCounter Errno Error ErrorHandling ExtensibleRTTI FoldingSet FormatVariadic
         GraphWriter JSON LineIterator Locale MD5 ManagedStatic MathExtras MemAlloc MemoryBuffer MemoryBufferRef
         NativeFormatting Path PrettyStackTrace Process Program RandomNumberGenerator Regex Signals Signposts
         SmallPtrSet SmallVector SourceMgr Statistic StringExtras StringMap StringRef StringSaver Threading Timer Twine
         TypeSize Unicode UnicodeNameToCodepoint UnicodeNameToCodepointGenerated VersionTuple VirtualFileSystem
         WithColor YAMLParser raw_ostream xxhash")

file(GLOB regex_sources ${sources}/llvm/llvm/lib/Support/reg*.c)
add_library(llvm-regex OBJECT ${regex_sources})
target_include_directories(llvm-regex PRIVATE ${include})
target_link_libraries(llvm-parts PRIVATE llvm-regex)
