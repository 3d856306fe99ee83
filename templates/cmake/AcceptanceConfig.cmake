# find_package(Acceptance) gives the target Acceptance::acceptance, and
#
#   acceptance_add_features(<name> FEATURES <file or folder>... HANDLERS <file or folder>...
#                           [LIBRARIES <library>...])
#
# which adds a CTest test for each feature, and the target <name>-mutate.

if(CMAKE_VERSION VERSION_LESS 3.21)
  set(Acceptance_FOUND FALSE)
  set(Acceptance_NOT_FOUND_MESSAGE "Acceptance needs CMake 3.21 or later")
  return()
endif()

cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

function(_acceptance_prefix result)
  get_filename_component(prefix "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../.." ABSOLUTE)
  set(${result} "${prefix}" PARENT_SCOPE)
endfunction()

# Folders are searched again at each build, so a new file needs no edit.
function(_acceptance_find_files result suffixes)
  set(files "")
  foreach(path IN LISTS ARGN)
    get_filename_component(path "${path}" ABSOLUTE)
    if(IS_DIRECTORY "${path}")
      list(TRANSFORM suffixes PREPEND "${path}/*" OUTPUT_VARIABLE globs)
      file(GLOB_RECURSE found FOLLOW_SYMLINKS RELATIVE "${path}" CONFIGURE_DEPENDS ${globs})
      list(FILTER found EXCLUDE REGEX "(^|/)\\.")
      list(TRANSFORM found PREPEND "${path}/")
      list(APPEND files ${found})
    else()
      list(APPEND files "${path}")
    endif()
  endforeach()
  list(REMOVE_DUPLICATES files)
  set(${result} "${files}" PARENT_SCOPE)
endfunction()

function(_acceptance_add_test name number feature)
  _acceptance_prefix(prefix)
  file(RELATIVE_PATH label "${CMAKE_CURRENT_SOURCE_DIR}" "${feature}")
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/${name}.acceptance/${number}")
  add_custom_command(
    OUTPUT "${stem}_test.c"
    BYPRODUCTS "${stem}.json"
    # A feature that no longer parses must not leave its old program for CTest to run.
    COMMAND "${CMAKE_COMMAND}" -E rm -f "${stem}_test"
    COMMAND "${prefix}/bin/gherkin-parser" --dialect full -- "${label}" "${stem}.json"
    COMMAND "${prefix}/bin/acceptance-generator" "${stem}.json" "${stem}_test.c"
    DEPENDS "${feature}" "${prefix}/bin/gherkin-parser" "${prefix}/bin/acceptance-generator"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    VERBATIM)
  add_executable(${name}-test-${number} "${stem}_test.c")
  set_target_properties(${name}-test-${number} PROPERTIES
    OUTPUT_NAME ${number}_test
    RUNTIME_OUTPUT_DIRECTORY "$<1:${CMAKE_CURRENT_BINARY_DIR}/${name}.acceptance>")
  target_link_libraries(${name}-test-${number} PRIVATE ${name}-handlers)
  add_test(NAME "${name}/${label}" COMMAND ${name}-test-${number}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
endfunction()

# Only CMake knows all that the libraries need, so one link is recorded for the mutator to repeat.
function(_acceptance_add_mutate name)
  _acceptance_prefix(prefix)
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/mutate.sh")
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}.acceptance")
  add_executable(${name}-link EXCLUDE_FROM_ALL $<TARGET_OBJECTS:${name}-handlers>)
  target_link_libraries(${name}-link PRIVATE ${name}-handlers)
  set_target_properties(${name}-link PROPERTIES
    C_LINKER_LAUNCHER "sh;${script};record;${folder}/link.sh"
    CXX_LINKER_LAUNCHER "sh;${script};record;${folder}/link.sh")

  set(options --dialect full --work-dir "${folder}/mutation")
  foreach(feature IN LISTS ARGN)
    file(RELATIVE_PATH label "${CMAKE_CURRENT_SOURCE_DIR}" "${feature}")
    list(APPEND options --feature "${label}")
  endforeach()
  add_custom_target(${name}-mutate
    COMMAND sh "${script}" run "${folder}/link.sh" "${prefix}/bin/gherkin-mutator" ${options}
    DEPENDS ${name}-link
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    USES_TERMINAL VERBATIM)
endfunction()

# CTest looks into a folder only if testing is enabled in each folder above it.
function(_acceptance_enable_testing_above)
  get_directory_property(folder PARENT_DIRECTORY)
  while(folder)
    cmake_language(DEFER DIRECTORY "${folder}" CALL enable_testing)
    get_directory_property(folder DIRECTORY "${folder}" PARENT_DIRECTORY)
  endwhile()
endfunction()

function(acceptance_add_features name)
  if(NOT CMAKE_C_COMPILER_LOADED)
    message(FATAL_ERROR "acceptance_add_features(${name}) generates C; add C to project()")
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" "FEATURES;HANDLERS;LIBRARIES")
  _acceptance_find_files(features .feature ${given_FEATURES})
  _acceptance_find_files(handlers ".c;.cc;.cpp;.cxx" ${given_HANDLERS})
  if(given_UNPARSED_ARGUMENTS OR NOT features OR NOT handlers)
    message(FATAL_ERROR "acceptance_add_features(${name}) needs FEATURES and HANDLERS that name "
      "some files, and takes nothing else but LIBRARIES")
  endif()

  if(handlers MATCHES "\\.(cc|cpp|cxx)(;|$)" AND NOT CMAKE_CXX_COMPILER_LOADED)
    message(FATAL_ERROR "acceptance_add_features(${name}) has handlers in C++; add CXX to project()")
  endif()

  _acceptance_enable_testing_above()
  add_library(${name}-handlers OBJECT ${handlers})
  target_link_libraries(${name}-handlers PUBLIC ${given_LIBRARIES} Acceptance::acceptance)
  set(number 0)
  foreach(feature IN LISTS features)
    math(EXPR number "${number} + 1")
    _acceptance_add_test(${name} ${number} "${feature}")
  endforeach()
  _acceptance_add_mutate(${name} ${features})
endfunction()

cmake_policy(POP)

include(CMakeFindDependencyMacro)
find_dependency(PkgConfig)
pkg_check_modules(AcceptanceNeeds QUIET IMPORTED_TARGET libcjson libpcre2-8 check)
if(NOT AcceptanceNeeds_FOUND)
  set(Acceptance_FOUND FALSE)
  set(Acceptance_NOT_FOUND_MESSAGE "pkg-config must find libcjson, libpcre2-8 and check")
  return()
endif()

if(NOT TARGET Acceptance::acceptance)
  _acceptance_prefix(_acceptance_root)
  add_library(Acceptance::acceptance INTERFACE IMPORTED)
  target_include_directories(Acceptance::acceptance INTERFACE "${_acceptance_root}/include")
  target_link_libraries(Acceptance::acceptance INTERFACE
    "${_acceptance_root}/lib/libacceptance_main.a" "${_acceptance_root}/lib/libacceptance.a"
    PkgConfig::AcceptanceNeeds)
  unset(_acceptance_root)
endif()
enable_testing()
