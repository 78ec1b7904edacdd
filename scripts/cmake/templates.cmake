# Builds the scenes of `fieldbake init` into the program, as a list of {name, text}.

file(GLOB templates CONFIGURE_DEPENDS cli/templates/*.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${templates})
set(entries "")
foreach(template IN LISTS templates)
  get_filename_component(name "${template}" NAME_WE)
  file(READ "${template}" text)
  string(APPEND entries "{\"${name}\", R\"yaml(${text})yaml\"},\n")
endforeach()
file(CONFIGURE OUTPUT generated/templates.inc CONTENT "@entries@" @ONLY)
target_include_directories(fieldbake PRIVATE "${PROJECT_BINARY_DIR}/generated")
