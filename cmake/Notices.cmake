# Installs the notices of the libraries that are linked in, as their packages have them. Sets `missing_notices`.

set(missing_notices "")
function(hlslc_install_notice name)
  find_file(HLSLC_NOTICE_${name} NAMES ${ARGN} PATH_SUFFIXES share share/doc share/licenses
            DOC "The notice of ${name}, for the installed tree")
  if(HLSLC_NOTICE_${name})
    file(REAL_PATH ${HLSLC_NOTICE_${name}} file)
    install(FILES ${file} DESTINATION share/doc/hlslc/notices RENAME ${name}.txt)
  else()
    set(missing_notices ${missing_notices} HLSLC_NOTICE_${name} PARENT_SCOPE)
  endif()
endfunction()

hlslc_install_notice(LLVM llvm-${LLVM_VERSION_MAJOR}-dev/copyright)
hlslc_install_notice(SPIRV-Tools spirv-tools/copyright)
hlslc_install_notice(SPIRV-Headers spirv-headers/copyright)
hlslc_install_notice(fmt libfmt-dev/copyright)
hlslc_install_notice(zlib zlib1g-dev/copyright)
hlslc_install_notice(DirectX-Headers directx-headers-dev/copyright)
# The first two only refer to this.
hlslc_install_notice(Apache-2.0 common-licenses/Apache-2.0)
