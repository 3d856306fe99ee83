# For FetchContent and add_subdirectory(). It builds acceptance-pipeline with its own Makefile while
# CMake configures, and then loads the same package that find_package(Acceptance) would.
cmake_minimum_required(VERSION 3.21)

function(_acceptance_make folder)
  # Make cannot take a path with a space, so it runs among links to the source.
  get_filename_component(source "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
  file(MAKE_DIRECTORY "${folder}")
  foreach(part Makefile configure.ac docs runtime src templates tests)
    file(CREATE_LINK "${source}/${part}" "${folder}/${part}" SYMBOLIC)
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${source}/configure.ac")

  find_program(make NAMES gmake make REQUIRED NO_CACHE)
  cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
  message(STATUS "Building acceptance-pipeline")
  execute_process(
    COMMAND "${CMAKE_COMMAND}" -E env --unset=MAKEFLAGS "${make}" -s -j${cores} BUILD=build WERROR=
      "CC=${CMAKE_C_COMPILER} ${CMAKE_C_COMPILER_ARG1}"
    WORKING_DIRECTORY "${folder}" COMMAND_ERROR_IS_FATAL ANY)
endfunction()

if(CMAKE_CROSSCOMPILING)
  message(FATAL_ERROR "To cross-compile, install acceptance-pipeline for both machines, and use find_package")
elseif(NOT CMAKE_C_COMPILER_LOADED)
  message(FATAL_ERROR "acceptance-pipeline is written in C; add C to project()")
elseif(NOT ACCEPTANCE_VARIANT)
  _acceptance_make("${CMAKE_CURRENT_BINARY_DIR}/make")
  set(Acceptance_DIR "${CMAKE_CURRENT_BINARY_DIR}/make/build/lib/cmake/Acceptance" CACHE PATH "" FORCE)
endif()
find_package(Acceptance REQUIRED)
