# Source mutation needs the code under test compiled in other ways: "instrumented" and "sanitized".
# Each such variant is a second build tree with this tree's settings, so the project's own build is
# never changed. There, ACCEPTANCE_VARIANT holds the variant's name.

# Writes this tree's settings as a script for `cmake -C`, less those that say where outputs go.
function(_acceptance_write_settings path)
  set(text "")
  get_directory_property(entries CACHE_VARIABLES)
  foreach(entry IN LISTS entries)
    get_property(type CACHE "${entry}" PROPERTY TYPE)
    if(NOT type MATCHES "INTERNAL|STATIC" AND NOT entry MATCHES "^FETCHCONTENT_BASE_DIR$|_OUTPUT_(DIRECTORY|PATH)")
      string(REPLACE UNINITIALIZED STRING type "${type}")
      string(APPEND text "set([==[${entry}]==] [==[$CACHE{${entry}}]==] CACHE ${type} \"\" FORCE)\n")
    endif()
  endforeach()
  # What was fetched once is not fetched again.
  if(FETCHCONTENT_BASE_DIR)
    file(GLOB fetched RELATIVE "${FETCHCONTENT_BASE_DIR}" "${FETCHCONTENT_BASE_DIR}/*-src")
    foreach(source IN LISTS fetched)
      string(REGEX REPLACE "-src$" "" entry "FETCHCONTENT_SOURCE_DIR_${source}")
      string(TOUPPER "${entry}" entry)
      string(APPEND text "set(${entry} [==[${FETCHCONTENT_BASE_DIR}/${source}]==] CACHE PATH \"\" FORCE)\n")
    endforeach()
  endif()
  _acceptance_write("${path}" "${text}")
endfunction()

function(_acceptance_vary_target target)
  get_target_property(type ${target} TYPE)
  get_target_property(is_ours ${target} ACCEPTANCE_TESTS)
  get_target_property(source ${target} SOURCE_DIR)
  file(RELATIVE_PATH source "${CMAKE_SOURCE_DIR}" "${source}")
  if(type MATCHES "INTERFACE|UTILITY")
    return()
  elseif(ACCEPTANCE_VARIANT STREQUAL sanitized)
    set(flags "$<$<COMPILE_LANGUAGE:C,CXX>:-fsanitize=address,undefined;-fno-sanitize-recover=all>")
    target_compile_options(${target} PRIVATE "${flags}")
    target_link_options(${target} PRIVATE -fsanitize=address,undefined)
  elseif(NOT is_ours AND NOT source MATCHES "(^|/)_deps/")
    _acceptance_find_commands(commands)
    set_target_properties(${target} PROPERTIES UNITY_BUILD OFF DISABLE_PRECOMPILE_HEADERS ON
      C_COMPILER_LAUNCHER "${commands}/source-mutator-cc" CXX_COMPILER_LAUNCHER "${commands}/source-mutator-cc")
  endif()
endfunction()

function(_acceptance_vary_folder)
  get_directory_property(targets DIRECTORY "${ARGV0}" BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    _acceptance_vary_target(${target})
  endforeach()
  get_directory_property(folders DIRECTORY "${ARGV0}" SUBDIRECTORIES)
  foreach(folder IN LISTS folders)
    _acceptance_vary_folder("${folder}")
  endforeach()
endfunction()

# Called by acceptance_add_features(), whose name, folder and commands it reads.
function(_acceptance_add_source_mutation options)
  if(ACCEPTANCE_VARIANT)
    cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _acceptance_vary_folder "${CMAKE_SOURCE_DIR}")
  endif()
  _acceptance_write_settings("${folder}/settings.cmake")
  get_property(has_configurations GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  file(RELATIVE_PATH suite "${CMAKE_BINARY_DIR}" "${folder}/$<${has_configurations}:$<CONFIG>/>suite")
  foreach(action mutate-source suggest)
    add_custom_target(${name}-${action}
      COMMAND exec sh "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/mutate.sh" ${action} "${CMAKE_COMMAND}"
        "${CMAKE_GENERATOR}" "${CMAKE_SOURCE_DIR}" "${folder}" "--config=$<IF:$<BOOL:$<CONFIG>>,$<CONFIG>,None>"
        ${name}-suite "${suite}" "${commands}/source-mutator" --work-dir "${folder}/source" ${options}
      WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
      USES_TERMINAL VERBATIM)
  endforeach()
endfunction()
