#!/bin/bash
# Another project builds hlslc as part of itself, uses it, and keeps its own settings.
# shellcheck source=driver/tests/common.sh
. "$(dirname "$0")/common.sh"

mkdir repository parent
cp -r "$project"/{CMakeLists.txt,cmake,ir,layout,frontend,backends,driver} repository
git -C repository init -q -b main
git -C repository add .
git -C repository -c user.name=test -c user.email=test@example.invalid commit -qm hlslc

# A second build of the compiler would take minutes. So this launcher takes the objects of the first, but for a few
# that are compiled with the parent's flags.
cat > launcher <<'END'
#!/bin/bash
source=${*: -1}
case $source in
*/library.cpp | */meter.cpp) exec "$@" ;;
*/hlslc-src/*) ;;
*) exec "$@" ;;
esac
built=$(grep -m 1 -F "/${source##*/hlslc-src/}\"" "$HLSLC_BUILD/compile_commands.json" | sed -n 's/.* -o \([^ ]*\) -c .*/\1/p')
cp "$HLSLC_BUILD/$built" "${*: -3:1}"
END
chmod +x launcher

cp "$project/examples/embed/embed.c" good.hlsl parent
printf '#if !defined(ONE) || !defined(NAME)\n#error a flag is lost\n#endif\n#include "good.hlsl"\n' > parent/debug.hlsl
printf '#ifdef NDEBUG\n#error the flags of hlslc leak\n#endif\nint main() { return typeid(int) != typeid(0); }\n' |
  sed '1i #include <typeinfo>' > parent/own.cpp
cat > parent/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.25)
project(parent C CXX)
enable_testing()
add_compile_options(-Wpedantic -Wshadow -Werror -ffast-math)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(hlslc GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(hlslc)
else()
  add_subdirectory(../repository hlslc-build)
endif()

add_executable(embed embed.c)
target_link_libraries(embed PRIVATE hlslc::library)
add_executable(own own.cpp)
add_test(NAME own COMMAND own)
add_custom_target(tests)
install(TARGETS own)
hlslc_add_shaders(game TARGETS dxil spirv SHADER good.hlsl PROFILE cs_6_0 FLAGS "$<$<CONFIG:Release>:-bad;-worse>"
                  SHADER good.hlsl PROFILE cs_6_0 TARGETS cpu)
if(CMAKE_BUILD_TYPE)
  hlslc_add_shaders(debug SHADER debug.hlsl PROFILE cs_6_0 FLAGS "$<$<CONFIG:Debug>:-DONE;-D;NAME;-Od>")
endif()
END

configure() {
  quietly cmake -G Ninja -S parent -DCMAKE_CXX_COMPILER_LAUNCHER="$PWD/launcher" -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON "$@"
  [ "$(ctest --test-dir "$2" -N | tail -1)" = 'Total Tests: 1' ]
  [ ! -e "$2/CPackConfig.cmake" ]
  [ ! -e "$2/compile_commands.json" ]
}

configure -B added
grep -qx 'CMAKE_BUILD_TYPE:STRING=' added/CMakeCache.txt

configure -B fetched -DREPOSITORY="file://$PWD/repository" -DCMAKE_BUILD_TYPE=Debug
quietly cmake --build fetched --parallel 2
fetched/own
fetched/embed > embed.log
grep -q '"exposure"' embed.log
hlslc -T cs_6_0 good.hlsl -Fo - | cmp - fetched/game.shaders/good.dxil
hlslc -T cs_6_0 good.hlsl -spirv -Fo - | cmp - fetched/game.shaders/good.spv
hlslc -T cs_6_0 good.hlsl -Od -Fo - | cmp - fetched/debug.shaders/debug.dxil
[ -s fetched/game.shaders/good.o ]
quietly cmake --install fetched --prefix installed
[ "$(find installed -type f)" = installed/bin/own ]
