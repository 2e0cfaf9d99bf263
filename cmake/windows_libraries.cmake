# What wakelog.exe needs. Sets windows_libraries_found, and windows_libraries_help for when it is off.
if(DEFINED ENV{XDG_CACHE_HOME})
  set(windows_cache $ENV{XDG_CACHE_HOME}/wakelog/windows/Library)
else()
  set(windows_cache $ENV{HOME}/.cache/wakelog/windows/Library)
endif()
string(CONCAT windows_libraries_help
       "wakelog.exe needs MinGW, and libarchive, libzstd, zlib and PCRE2 for Windows. Run "
       "'scripts/install-deps cross x86_64-w64-mingw32', or name their prefix in "
       "CMAKE_PREFIX_PATH. Then configure with -DWAKELOG_COMMAND=ON.")

set(windows_libraries_found ${MINGW})
set(windows_libraries "")
set(windows_include_folders "")
set(windows_dll_folders "")

# The system's own paths would give the headers of the machine that builds.
macro(wakelog_find_for_windows name header)
  find_library(WAKELOG_${name}_LIBRARY ${name} PATHS ${windows_cache}/lib NO_CMAKE_SYSTEM_PATH)
  get_filename_component(folder ${WAKELOG_${name}_LIBRARY} DIRECTORY)
  if(WAKELOG_${name}_LIBRARY AND EXISTS ${folder}/../include/${header})
    list(APPEND windows_libraries ${WAKELOG_${name}_LIBRARY})
    list(APPEND windows_include_folders ${folder}/../include)
    list(APPEND windows_dll_folders ${folder}/../bin)
  else()
    set(windows_libraries_found OFF)
  endif()
endmacro()

wakelog_find_for_windows(archive archive.h)
wakelog_find_for_windows(zstd zstd.h)
wakelog_find_for_windows(zlib zlib.h)
wakelog_find_for_windows(pcre2-8 pcre2.h)
if(top_level AND NOT windows_libraries_found)
  message(STATUS "Building the library alone. ${windows_libraries_help}")
endif()
