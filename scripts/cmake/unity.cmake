# compile_together(TARGET SOURCE...): one translation unit for the sources, so that the templates which they share
# are compiled once. Names in their anonymous namespaces must therefore differ.
function(compile_together target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${FIELDBAKE_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  foreach(source IN LISTS ARGN)
    # A kernel includes itself for each instruction set, and a library's implementation is set up by macros.
    file(STRINGS "${source}" macros REGEX "^#define")
    if(macros)
      set_source_files_properties("${source}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
  endforeach()
endfunction()
