# What `cmake --install` installs, and CPack's .deb and .tar.gz of the same files.

# The program finds its modules and the schema from where it is itself, so the layout is fixed and can be moved.
set_target_properties(fieldbake ${fieldbake_modules} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS fieldbake DESTINATION bin)
install(TARGETS ${fieldbake_modules} DESTINATION lib/fieldbake)
install(DIRECTORY docs scenes DESTINATION share/fieldbake)
install(FILES README.md DESTINATION share/fieldbake OPTIONAL)

# install_printed(FILE ARGUMENT... INTO folder...): installs what the program prints for those arguments.
function(install_printed name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "INTO")
  set(file "${PROJECT_BINARY_DIR}/generated/${name}")
  add_custom_command(TARGET fieldbake POST_BUILD COMMAND fieldbake ${arg_UNPARSED_ARGUMENTS} > "${file}" VERBATIM)
  foreach(folder IN LISTS arg_INTO)
    install(FILES "${file}" DESTINATION share/${folder})
  endforeach()
endfunction()

install_printed(fieldbake.1 man INTO man/man1)
install_printed(fieldbake completion bash INTO bash-completion/completions)
# Debian's zsh looks in the first under /usr, and in the second under /usr/local.
install_printed(_fieldbake completion zsh INTO zsh/vendor-completions zsh/site-functions)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The fieldbake project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "renders curved rays and fog, and bakes wind and scalar fields")
set(CPACK_PACKAGE_DESCRIPTION "A command-line tool that turns YAML scenes into pictures and grids for game engines,
with the same bits on every CPU.")
set(CPACK_PACKAGE_FILE_NAME "fieldbake-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
                                                WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
