@echo off
rem Unpacks LLVM's own archive for x86-64 Windows where build.rs looks for it. Windows 10's tar cannot read the archive.
setlocal
set version=22.1.8
set sha256=d96c2cc1736f4eb7fa43cb9bbdf56d93551a9ae0a9aadb9c99c3c3b2b712a234
set name=clang+llvm-%version%-x86_64-pc-windows-msvc
set "tools=%SystemRoot%\System32"

if not exist "%LOCALAPPDATA%\hlslc" mkdir "%LOCALAPPDATA%\hlslc"
cd /d "%LOCALAPPDATA%\hlslc" || exit /b 1
if exist llvm-22 exit /b 0

"%tools%\curl.exe" --fail --location --output llvm.tar.xz "https://github.com/llvm/llvm-project/releases/download/llvmorg-%version%/%name%.tar.xz" || exit /b 1
"%tools%\certutil.exe" -hashfile llvm.tar.xz SHA256 | "%tools%\findstr.exe" /i %sha256% >nul || (echo llvm.tar.xz has the wrong checksum & exit /b 1)
"%tools%\tar.exe" -xf llvm.tar.xz "%name%/bin/llvm-config.exe" "%name%/bin/lli.exe" "%name%/include" "%name%/lib/LLVM*.lib" || exit /b 1
rem The archive lacks the licence, which ./x dist packs.
"%tools%\curl.exe" --fail --location --output "%name%\LICENSE.TXT" "https://raw.githubusercontent.com/llvm/llvm-project/llvmorg-%version%/llvm/LICENSE.TXT" || exit /b 1
del llvm.tar.xz
ren "%name%" llvm-22
