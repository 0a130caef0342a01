cmake_minimum_required(VERSION 3.25)
project(c-target CXX)

find_package(hlslc REQUIRED COMPONENTS sdk)

hlslc_add_plugin(c-target SOURCES c_target.cpp)
