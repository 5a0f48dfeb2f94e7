cmake_minimum_required(VERSION 3.25)
project(Mapwright VERSION 0.1.0 LANGUAGES C CXX)

option(MAPWRIGHT_DESIGNER "Build the designer as well as the command line" ON)
option(MAPWRIGHT_TESTS "Build the tests and benchmarks" ON)
option(MAPWRIGHT_FUZZ "Build the libFuzzer programs, which need clang" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_package(Qt6 6.4 REQUIRED COMPONENTS Core Network Sql)

# What every target of the project is compiled with.
add_library(mapwright_options INTERFACE)
target_include_directories(mapwright_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_definitions(mapwright_options INTERFACE QT_NO_EMIT MAPWRIGHT_VERSION="${PROJECT_VERSION}")
target_compile_options(mapwright_options INTERFACE
    -Wall -Wextra -Wconversion -Wno-sign-conversion -Wold-style-cast -Wnon-virtual-dtor -Woverloaded-virtual
    -Wimplicit-fallthrough -Wno-missing-field-initializers -fno-semantic-interposition
    # g++ 12 sees overlapping copies in correct string concatenation, and unset members in a correct std::stop_token.
    "$<$<CXX_COMPILER_ID:GNU>:-Wshadow=local;-Wno-restrict;-Wno-maybe-uninitialized>")

add_subdirectory(core)
if(MAPWRIGHT_DESIGNER)
    add_subdirectory(ui)
endif()
add_subdirectory(app)
add_subdirectory(packaging)
if(MAPWRIGHT_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(MAPWRIGHT_TESTS OR MAPWRIGHT_FUZZ)
    add_subdirectory(tests/fuzz)
endif()
