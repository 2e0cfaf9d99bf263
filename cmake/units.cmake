# Installs systemd's units. It runs as part of `cmake --install`, where the prefix is final.
get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}" ABSOLUTE)
get_filename_component(bindir "${wakelog_bindir}" ABSOLUTE BASE_DIR "${prefix}")

# With a target, a link there starts the unit with no `systemctl enable`.
function(install_unit name manager target)
  set(folder "${prefix}/lib/systemd/${manager}")
  set(installed "$ENV{DESTDIR}${folder}")
  configure_file("${wakelog_units}/${name}.${manager}.in" "${installed}/${name}.service" @ONLY)
  list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${folder}/${name}.service")
  if(target)
    file(MAKE_DIRECTORY "${installed}/${target}.wants")
    file(CREATE_LINK ../${name}.service "${installed}/${target}.wants/${name}.service" SYMBOLIC)
    list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${folder}/${target}.wants/${name}.service")
  endif()
  set(CMAKE_INSTALL_MANIFEST_FILES "${CMAKE_INSTALL_MANIFEST_FILES}" PARENT_SCOPE)
endfunction()

install_unit(wakelog-rescue user default.target)
install_unit(wakelog-rescue system sysinit.target)
install_unit(wakelog-collector system "")
