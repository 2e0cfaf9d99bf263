# The programs of the checks that only Windows has. They use the DLL and the static library that
# the project itself builds.
enable_language(CXX)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(WAKELOG_COMMAND OFF CACHE BOOL "")
set(WAKELOG_WERROR ON CACHE BOOL "")
add_subdirectory(../../.. project)
# For speed. The build of wakelog.exe compiles each file by itself.
set_target_properties(wakelog_common wakelog_runtime wakelog_static_runtime
                      PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

function(add_user name library)
  target_link_libraries(${name} PRIVATE wakelog::${library})
  set_target_properties(${name} PROPERTIES PREFIX "")
endfunction()

add_executable(facts facts.c)
add_user(facts static)
add_executable(observer observer.c)

add_executable(puppet puppet.c)
add_user(puppet wakelog)
add_executable(passive_puppet puppet.c)
add_user(passive_puppet static)
target_compile_definitions(passive_puppet PRIVATE WAKE_PASSIVE)

add_library(plugin_code OBJECT plugin.cc)
target_link_libraries(plugin_code PRIVATE wakelog::static)
add_library(plugin MODULE $<TARGET_OBJECTS:plugin_code>)
add_user(plugin wakelog)
add_library(plugin_with_copy MODULE $<TARGET_OBJECTS:plugin_code>)
add_user(plugin_with_copy static)
if(MSVC) # it has no C++ library here
  target_compile_options(plugin_code PRIVATE /EHs-c- /GR-)
else()
  target_link_options(plugin PRIVATE -static-libgcc -static-libstdc++)
  target_link_options(plugin_with_copy PRIVATE -static-libgcc -static-libstdc++)
endif()
