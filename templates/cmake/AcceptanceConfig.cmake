# find_package(Acceptance) gives the target Acceptance::acceptance, and
#
#   acceptance_add_features(<name> FEATURES <file or folder>... HANDLERS <file or folder>...
#                           [STEPS <ready-made handlers>...] [LIBRARIES <library>...])
#
# which builds one suite program. It adds a CTest test for each feature, and the targets
# <name>-mutate, <name>-probe, <name>-mutate-source and <name>-suggest.
#
# Lists hold relative paths, because a lone [ in a folder's name would join their items.

if(CMAKE_VERSION VERSION_LESS 3.21)
  set(Acceptance_FOUND FALSE)
  set(Acceptance_NOT_FOUND_MESSAGE "Acceptance needs CMake 3.21 or later")
  return()
endif()

cmake_policy(PUSH)
cmake_policy(VERSION 3.21)
include("${CMAKE_CURRENT_LIST_DIR}/variant.cmake")

# `make install` lengthens the way up for a multiarch libdir.
function(_acceptance_prefix result)
  file(REAL_PATH "${CMAKE_CURRENT_FUNCTION_LIST_DIR}" package) # /lib may be a link into /usr
  get_filename_component(prefix "${package}/../../.." ABSOLUTE)
  set(${result} "${prefix}" PARENT_SCOPE)
endfunction()

# An installation for another machine has commands that do not run here. Those on PATH do.
function(_acceptance_find_commands result)
  _acceptance_prefix(prefix)
  set(${result} "${prefix}/bin" PARENT_SCOPE)
  if(NOT CMAKE_CROSSCOMPILING)
    return()
  endif()
  execute_process(COMMAND "${prefix}/bin/gherkin-parser" --version
    RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(NOT status EQUAL 0)
    find_program(parser gherkin-parser PATHS ENV PATH NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE)
    if(NOT parser)
      message(FATAL_ERROR "The commands in ${prefix}/bin do not run on this machine; "
        "install acceptance-pipeline for it too, and put that bin on PATH")
    endif()
    get_filename_component(folder "${parser}" DIRECTORY)
    set(${result} "${folder}" PARENT_SCOPE)
  endif()
endfunction()

# Folders are searched again at each build, so a new file needs no edit.
function(_acceptance_find_files result suffixes)
  set(files "")
  foreach(given IN LISTS ARGN)
    get_filename_component(path "${given}" ABSOLUTE)
    if(NOT IS_DIRECTORY "${path}")
      file(RELATIVE_PATH file "${CMAKE_CURRENT_SOURCE_DIR}" "${path}")
      list(APPEND files "${file}")
      continue()
    endif()
    string(REGEX REPLACE "[[*?]" "[\\0]" literal "${path}")
    set(inside "")
    foreach(suffix IN LISTS suffixes)
      file(GLOB_RECURSE found FOLLOW_SYMLINKS RELATIVE "${path}" CONFIGURE_DEPENDS "${literal}/*${suffix}")
      list(APPEND inside ${found})
    endforeach()
    list(FILTER inside EXCLUDE REGEX "(^|/)\\.")
    list(SORT inside)
    foreach(name IN LISTS inside)
      file(RELATIVE_PATH file "${CMAKE_CURRENT_SOURCE_DIR}" "${path}/${name}")
      list(APPEND files "${file}")
    endforeach()
  endforeach()
  list(REMOVE_DUPLICATES files)
  set(${result} "${files}" PARENT_SCOPE)
endfunction()

# Leaves a file's time alone if its text stays the same.
function(_acceptance_write path text)
  file(CONFIGURE OUTPUT "${path}" CONTENT "@text@" @ONLY)
endfunction()

# The rest are called by acceptance_add_features(), and read its name, folder and commands.

function(_acceptance_add_feature feature)
  string(MD5 id "${feature}")
  set(stem "${folder}/${id}")
  # A feature that no longer parses must not leave an old program for CTest to run.
  list(TRANSFORM CMAKE_CONFIGURATION_TYPES APPEND /suite OUTPUT_VARIABLE programs)
  add_custom_command(
    OUTPUT "${stem}_test.c"
    BYPRODUCTS "${stem}.json"
    COMMAND "${CMAKE_COMMAND}" -E chdir "${folder}" "${CMAKE_COMMAND}" -E rm -f suite ${programs}
    COMMAND "${commands}/gherkin-parser" --dialect full --refuse-slips -- "${feature}" "${stem}.json"
    COMMAND "${commands}/acceptance-generator" "${stem}.json" "${stem}_test.c"
    DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/${feature}" "${commands}/gherkin-parser"
      "${commands}/acceptance-generator"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Generating the test for ${feature}"
    VERBATIM)
  target_sources(${name}-suite PRIVATE "${stem}_test.c")

  _acceptance_write("${stem}.selection" "${feature}")
  add_test(NAME "${name}/${feature}" COMMAND ${name}-suite --features-from "${stem}.selection"
    --catalog "${folder}/suite.handlers" WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set(labelling "${labelling}acceptance_label([==[${name}/${feature}]==] [==[${stem}.json]==])\n"
    PARENT_SCOPE)
endfunction()

# CTest reads the tags from the IR when it starts, so a new tag needs only a build. It does so in a
# folder of its own, since a folder's included files come before its tests.
function(_acceptance_add_labels labelling)
  _acceptance_write("${folder}/labels/labels.cmake"
    "include([==[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/labels.cmake]==])\n${labelling}")
  _acceptance_write("${folder}/labels/CMakeLists.txt"
    "enable_testing()\nset_directory_properties(PROPERTIES TEST_INCLUDE_FILES labels.cmake)\n")
  add_subdirectory("${folder}/labels" "${folder}/labels")
endfunction()

# An object library goes only into a program that names it. Each configuration has its own folder.
function(_acceptance_add_program target)
  add_executable(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE
    "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../libacceptance_main.a" ${name}-handlers ${given_LIBRARIES})
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${folder}" ACCEPTANCE_TESTS ON)
  foreach(configuration IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
    string(TOUPPER "${configuration}" configuration)
    set_property(TARGET ${target} PROPERTY RUNTIME_OUTPUT_DIRECTORY_${configuration})
  endforeach()
endfunction()

# The compile engine links a program for each mutant. Only CMake knows all that the libraries need,
# so one link is recorded for it to repeat.
function(_acceptance_add_mutation features)
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/mutate.sh")
  _acceptance_add_program(${name}-link EXCLUDE_FROM_ALL $<TARGET_OBJECTS:${name}-handlers>)
  set_target_properties(${name}-link PROPERTIES
    C_LINKER_LAUNCHER "sh;${script};record;c" CXX_LINKER_LAUNCHER "sh;${script};record;c++")

  set(options "")
  foreach(feature IN LISTS features)
    list(APPEND options --feature "${feature}")
  endforeach()
  if(CMAKE_CROSSCOMPILING_EMULATOR)
    string(REPLACE "'" "'\\''" emulator "${CMAKE_CROSSCOMPILING_EMULATOR}")
    list(JOIN emulator "' '" emulator)
    list(APPEND options --run-under "'${emulator}'")
  endif()
  foreach(action mutate probe)
    add_custom_target(${name}-${action}
      COMMAND exec sh "${script}" ${action} "$<TARGET_FILE:${name}-suite>" "$<TARGET_FILE:${name}-link>"
        "${commands}/gherkin-mutator" --dialect full --work-dir "${folder}/mutation" ${options}
      DEPENDS ${name}-suite ${name}-link
      WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
      USES_TERMINAL VERBATIM)
  endforeach()
  _acceptance_add_source_mutation("${options}")
endfunction()

function(_acceptance_add_handlers handlers)
  _acceptance_prefix(prefix)
  if(handlers MATCHES "\\.(cc|cpp|cxx)(;|$)" AND NOT CMAKE_CXX_COMPILER_LOADED)
    message(FATAL_ERROR "acceptance_add_features(${name}) has handlers in C++; add CXX to project()")
  endif()
  add_library(${name}-handlers OBJECT ${handlers})
  set_target_properties(${name}-handlers PROPERTIES ACCEPTANCE_TESTS ON)
  foreach(steps IN LISTS given_STEPS)
    set(source "${prefix}/share/acceptance/steps/${steps}.c")
    if(NOT EXISTS "${source}")
      message(FATAL_ERROR "acceptance_add_features(${name}): STEPS: there is no ${source}")
    endif()
    target_sources(${name}-handlers PRIVATE "${source}")
  endforeach()
  target_link_libraries(${name}-handlers PUBLIC ${given_LIBRARIES} Acceptance::acceptance)
endfunction()

# CTest looks into a folder only if testing is enabled in it, and in each folder above it.
function(_acceptance_enable_testing)
  set(folder "${CMAKE_CURRENT_SOURCE_DIR}")
  while(folder)
    cmake_language(DEFER DIRECTORY "${folder}" CALL enable_testing)
    get_directory_property(folder DIRECTORY "${folder}" PARENT_DIRECTORY)
  endwhile()
endfunction()

function(acceptance_add_features name)
  if(NOT CMAKE_C_COMPILER_LOADED)
    message(FATAL_ERROR "acceptance_add_features(${name}) generates C; add C to project()")
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" "FEATURES;HANDLERS;STEPS;LIBRARIES")
  _acceptance_find_files(features ".[fF][eE][aA][tT][uU][rR][eE]" ${given_FEATURES})
  _acceptance_find_files(handlers ".c;.cc;.cpp;.cxx" ${given_HANDLERS})
  if(given_UNPARSED_ARGUMENTS OR NOT features OR NOT (handlers OR given_STEPS))
    message(FATAL_ERROR "acceptance_add_features(${name}) needs FEATURES and HANDLERS that name "
      "some files, and takes nothing else but STEPS and LIBRARIES")
  endif()
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}.acceptance")
  _acceptance_find_commands(commands)
  _acceptance_enable_testing()
  _acceptance_add_handlers("${handlers}")

  # With a main() of ours, one in the code under test is a link error, and cannot pass for the tests.
  _acceptance_add_program(${name}-suite "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/main.c")
  target_compile_definitions(${name}-suite PRIVATE APS_SUITE)
  set_target_properties(${name}-suite PROPERTIES OUTPUT_NAME suite UNITY_BUILD OFF)
  set(labelling "")
  foreach(feature IN LISTS features)
    _acceptance_add_feature("${feature}")
  endforeach()
  _acceptance_add_labels("${labelling}")
  _acceptance_add_mutation("${features}")
endfunction()

cmake_policy(POP)

include(CMakeFindDependencyMacro)
find_dependency(PkgConfig)
string(REPLACE " >= " ">=" _acceptance_needs "@REQUIRES@")
string(REPLACE ", " ";" _acceptance_needs "${_acceptance_needs}")
pkg_check_modules(AcceptanceNeeds QUIET IMPORTED_TARGET GLOBAL ${_acceptance_needs})
unset(_acceptance_needs)
if(NOT AcceptanceNeeds_FOUND)
  set(Acceptance_FOUND FALSE)
  set(Acceptance_NOT_FOUND_MESSAGE "pkg-config must find @REQUIRES@")
  return()
endif()

if(NOT TARGET Acceptance::acceptance)
  _acceptance_prefix(_acceptance_root)
  add_library(Acceptance::acceptance INTERFACE IMPORTED GLOBAL)
  target_include_directories(Acceptance::acceptance INTERFACE
    "${_acceptance_root}/share/acceptance/asserts" "${_acceptance_root}/include")
  target_compile_definitions(Acceptance::acceptance INTERFACE APS_ASSERTS_KEPT)
  target_link_libraries(Acceptance::acceptance INTERFACE
    "${CMAKE_CURRENT_LIST_DIR}/../../libacceptance_main.a" "${CMAKE_CURRENT_LIST_DIR}/../../libacceptance.a"
    PkgConfig::AcceptanceNeeds)
  target_link_options(Acceptance::acceptance INTERFACE @LDFLAGS@)
  unset(_acceptance_root)
endif()
enable_testing()
