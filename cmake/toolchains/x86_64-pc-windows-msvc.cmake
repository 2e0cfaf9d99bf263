# Windows on x86-64, with clang-cl, lld-link and Wine. The ABI and the C runtime (ucrtbase.dll) are
# Microsoft's. MinGW's headers, start-up code and import libraries stand in for the SDK, which
# Debian cannot ship. On Windows itself clang-cl needs no toolchain file.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
find_program(CMAKE_C_COMPILER NAMES clang-cl clang-cl-14 clang-cl-19 REQUIRED)
set(CMAKE_CXX_COMPILER ${CMAKE_C_COMPILER})
set(CMAKE_CROSSCOMPILING_EMULATOR wine)

execute_process(COMMAND ${CMAKE_C_COMPILER} /clang:-print-resource-dir
                OUTPUT_VARIABLE clang_folder OUTPUT_STRIP_TRAILING_WHITESPACE)
execute_process(COMMAND x86_64-w64-mingw32-gcc -print-libgcc-file-name
                OUTPUT_VARIABLE libgcc OUTPUT_STRIP_TRAILING_WHITESPACE)
get_filename_component(gcc_folder ${libgcc} DIRECTORY)
set(mingw /usr/x86_64-w64-mingw32)

# MinGW's headers need __GNUC__, and its start-up code has no stack cookie.
set(flags "--target=x86_64-pc-windows-msvc /X /GS- /clang:-fgnuc-version=12 -D_UCRT -D__USE_MINGW_ANSI_STDIO=0")
set(headers "-imsvc${clang_folder}/include -imsvc${mingw}/include")
set(CMAKE_C_FLAGS_INIT "${flags} ${headers}")
set(cxx ${gcc_folder}/include/c++)
set(CMAKE_CXX_FLAGS_INIT "${flags} -D__STRICT_ANSI__ -imsvc${cxx} -imsvc${cxx}/x86_64-w64-mingw32 ${headers}")

# Nothing reads _fltused, so any symbol will do for it.
string(JOIN " " link -lldmingw /nodefaultlib /manifest:no /libpath:${mingw}/lib
       /include:___chkstk_ms /alternatename:__chkstk=___chkstk_ms /alternatename:_fltused=__ImageBase
       /alternatename:__image_base__=__ImageBase)
set(CMAKE_EXE_LINKER_FLAGS_INIT "${link} /entry:mainCRTStartup ${mingw}/lib/crt2.o")
set(CMAKE_SHARED_LINKER_FLAGS_INIT "${link} /entry:DllMainCRTStartup ${mingw}/lib/dllcrt2.o")
set(CMAKE_MODULE_LINKER_FLAGS_INIT ${CMAKE_SHARED_LINKER_FLAGS_INIT})
set(libraries "libmingw32.a libmingwex.a libucrt.a libkernel32.a libadvapi32.a ${libgcc}")
set(CMAKE_C_STANDARD_LIBRARIES ${libraries} CACHE STRING "Libraries of every program")
set(CMAKE_CXX_STANDARD_LIBRARIES ${libraries} CACHE STRING "Libraries of every program")
set(CMAKE_TRY_COMPILE_CONFIGURATION Release)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)

set(WAKELOG_COMMAND OFF CACHE BOOL "Build the command, which needs MinGW")
set(BUILD_TESTING OFF CACHE BOOL "Build the tests")
