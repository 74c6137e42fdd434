@echo off
rem A command prompt that knows sgdviz, so that the user's own PATH need not change.
set "PATH=%~dp0;%PATH%"
cd /d "%USERPROFILE%"
cmd /k sgdviz --help
