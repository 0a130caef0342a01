#!/bin/bash
# hlslc_add_shaders makes permutations, waits for what they depend on, tracks outputs and plugins, and keeps
# configurations apart.
# shellcheck source=driver/tests/installed.sh
. "$(dirname "$0")/installed.sh"

mkdir source
cp "$project/driver/tests/echo_plugin.c" source
echo '#define SCALE 2' > source/scale.in
cat > source/lit.hlsl <<'END'
#include "scale.hlsli"
#ifndef FOG
#define FOG 0
#endif
float main() : SV_Target { return SCALE * QUALITY + FOG + LEVEL; }
END
cat > source/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.25)
project(game C)
find_package(hlslc REQUIRED)

add_library(echo MODULE echo_plugin.c)
target_include_directories(echo PRIVATE ${CMAKE_PREFIX_PATH}/include/hlslc)
add_custom_command(OUTPUT scale.hlsli COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/scale.in scale.hlsli
                   DEPENDS scale.in)
hlslc_add_shaders(game INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR} DEPENDS ${PROJECT_BINARY_DIR}/scale.hlsli
  FLAGS "$<IF:$<CONFIG:Debug>,-Od;-DLEVEL=10,-DLEVEL=20>"
  SHADER lit.hlsl PROFILE ps_6_0 PERMUTATIONS QUALITY={0,1} FOG={,100} FLAGS -Fh headers/$<CONFIG>/lit.h
  SHADER lit.hlsl PROFILE ps_6_0 TARGETS spirv wgsl NAME q{QUALITY} PERMUTATIONS QUALITY={3,4}
  SHADER lit.hlsl PROFILE ps_6_0 TARGETS echo PLUGINS echo FLAGS -DQUALITY=5)
END

quietly cmake -G 'Ninja Multi-Config' -S source -B build -DCMAKE_PREFIX_PATH="$PWD/moved"
rebuilt() {
  quietly cmake --build build --config "$1"
  sed -n 's/.*Compiling shader //p' output.log | sort | xargs
}
same() { hlslc -T ps_6_0 -I build source/lit.hlsl "${@:2}" -Fo - | cmp - "build/game.shaders/$1"; }

[ "$(rebuilt Debug | wc -w)" = 9 ]
[ "$(rebuilt Release | wc -w)" = 9 ]
[ "$(rebuilt Debug)" = '' ]
same Debug/lit.QUALITY_0.dxil -Od -DLEVEL=10 -DQUALITY=0
same Release/lit.QUALITY_1.FOG_100.dxil -DLEVEL=20 -DQUALITY=1 -DFOG=100
same Release/q4.spv -spirv -DLEVEL=20 -DQUALITY=4

rm build/headers/Release/lit.QUALITY_1.h
[ "$(rebuilt Release)" = lit.QUALITY_1.dxil ]
touch moved/lib/hlslc/plugins/hlslc-wgsl.so
[ "$(rebuilt Release)" = 'q3.wgsl q4.wgsl' ]
touch source/echo_plugin.c
[ "$(rebuilt Release)" = lit.echo ]
echo '#define SCALE 3' > source/scale.in
[ "$(rebuilt Release | wc -w)" = 9 ]
same Release/q3.spv -spirv -DLEVEL=20 -DQUALITY=3

# Every spelling of an output is tracked, also inside generator expressions, and has a folder for its configuration.
mkdir other
echo 'float main() : SV_Target { return Q; }' > other/s.hlsl
cat > other/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.25)
project(other NONE)
find_package(hlslc REQUIRED)
hlslc_add_shaders(named OUTPUT_DIRECTORY out/{Q} INCLUDE_DIRECTORIES /Features "$<1:/Fe;/Fh>"
  SHADER s.hlsl PROFILE ps_6_{Q} PERMUTATIONS Q={0,6}
  FLAGS /Fh s.h --reflect-json=json/{Q}.json -Fe "$<IF:$<CONFIG:Debug>,log/debug,log/release>"
        "$<$<CONFIG:Debug>:-Od;-Zi;$<$<EQUAL:{Q},6>:-Fd;pdb/s.pdb>>")
hlslc_add_shaders(hashed SHADER s.hlsl PROFILE ps_6_0 FLAGS -DQ=1 -D PROFILE -D SHADER -Zi -Fd symbols/)
if(TWICE)
  hlslc_add_shaders(twice PERMUTATIONS Q={1,2} SHADER s.hlsl PROFILE ps_6_0 PERMUTATIONS Q={3,4})
endif()
END
rm -r build
quietly cmake -G 'Ninja Multi-Config' -S other -B build -DCMAKE_PREFIX_PATH="$PWD/moved"
[ "$(rebuilt Debug)" = 's.dxil s.dxil s.dxil' ]
[ "$(rebuilt Release)" = 's.dxil s.dxil s.dxil' ]
[ "$(rebuilt Debug)" = '' ]
hlslc -T ps_6_6 other/s.hlsl -DQ=6 -Fo - | cmp - build/out/6/Release/s.dxil
cmp -s build/{Debug,Release}/s.Q_6.h && fail 'two configurations have one header'
[ "$(find build/pdb build/symbols -type f | wc -l)" = 3 ]
for file in Debug/s.Q_0.h json/Debug/6.json log/debug.Q_0 pdb/Debug/s.Q_6.pdb; do
  rm build/$file
  [ "$(rebuilt Release)" = '' ]
  [ "$(rebuilt Debug)" = s.dxil ]
  [ -e build/$file ]
done
rm build/symbols/Debug/*.pdb
[ "$(rebuilt Release)" = '' ]
[ "$(rebuilt Debug)" = s.dxil ]
[ "$(find build/pdb build/symbols -type f | wc -l)" = 3 ]
[ "$(rebuilt Debug)" = '' ]
cmake build -DTWICE=ON > output.log 2>&1 && fail 'two lists for one macro passed'
grep -q "'Q' is given two lists" output.log

# Outputs that CMake cannot name are tracked too, also where two shaders write one PDB.
cat > other/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.25)
project(other NONE)
find_package(hlslc REQUIRED)
add_library(settings INTERFACE)
set_target_properties(settings PROPERTIES SHADER_FLAGS "-Fh;late.h")
hlslc_add_shaders(hashed SHADER s.hlsl PROFILE ps_6_0 PERMUTATIONS SAME={1,2} FLAGS -DQ=1 -Zi -Zsb -Fd "sym bols/")
hlslc_add_shaders(late SHADER s.hlsl PROFILE ps_6_0 FLAGS -DQ=1 $<TARGET_PROPERTY:settings,SHADER_FLAGS>)
END
for generator in Ninja 'Unix Makefiles'; do
  rm -r build
  quietly cmake -G "$generator" -S other -B build -DCMAKE_PREFIX_PATH="$PWD/moved"
  [ "$(rebuilt Debug | wc -w)" = 3 ]
  [ "$(rebuilt Debug)" = '' ]
  rm build/late.h
  [ "$(rebuilt Debug)" = s.dxil ]
  rm build/sym\ bols/*.pdb
  [ "$(rebuilt Debug)" = 's.SAME_1.dxil s.SAME_2.dxil' ]
  [ "$(rebuilt Debug)" = '' ]
done
