# Read by CTest: labels a feature's test with every tag in that feature's IR.
function(acceptance_label test ir)
  if(NOT EXISTS "${ir}")
    return()
  endif()
  file(READ "${ir}" text)
  # These three have a meaning in CMake's lists. The IR has one value to a line.
  string(REGEX REPLACE "[][;]" "_" text "${text}")
  string(REGEX MATCHALL "\"tags\": _(\n *\"[^\n]*)+" lists "${text}")
  string(REGEX MATCHALL "@[^\"\n\\\\]*" tags "${lists}")
  if(tags)
    set_tests_properties("${test}" PROPERTIES LABELS "${tags}")
  endif()
endfunction()
