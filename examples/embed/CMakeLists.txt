cmake_minimum_required(VERSION 3.25)
project(embed C)

find_package(hlslc REQUIRED)

add_executable(embed embed.c)
target_link_libraries(embed PRIVATE hlslc::library)
