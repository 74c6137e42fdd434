@echo off
setlocal
set PYTHONHOME=
"%~dp0..\runtime\python.exe" -I -m sgdviz %*
