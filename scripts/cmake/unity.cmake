# compile_together(TARGET SOURCE...): few translation units for the sources, so that the templates which they share
# are compiled once. Names in their anonymous namespaces must therefore differ.
function(compile_together target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${FIELDBAKE_UNITY} UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    # A kernel's unit is read again for each instruction set, so only kernels with one guarded preamble can share it.
    # A library's implementation is set up by macros.
    file(STRINGS "${source}" marks REGEX "^#(define|include \"(simd/dispatch.h|render/kernel.inl))")
    if(NOT marks)
      set_source_files_properties("${source}" PROPERTIES UNITY_GROUP plain)
    elseif(marks MATCHES "render/kernel.inl")
      set_source_files_properties("${source}" PROPERTIES UNITY_GROUP kernels)
    endif()
  endforeach()
endfunction()
