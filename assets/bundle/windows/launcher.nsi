; sgdviz.exe: it carries the icon, and starts Python with no console.
Target amd64-unicode
!include FileFunc.nsh
!include LogicLib.nsh
Name sgdviz
Caption sgdviz
Icon "${ICON}"
OutFile "${OUTPUT}"
RequestExecutionLevel user
SilentInstall silent
ManifestDPIAware true

Section
  ${IfNot} ${FileExists} "$EXEDIR\runtime\pythonw.exe"
    MessageBox MB_ICONSTOP "sgdviz.exe needs the folder 'runtime' beside it. Extract the whole zip, and start it from there."
    SetErrorLevel 2
    Quit
  ${EndIf}
  ${GetParameters} $0
  System::Call 'kernel32::SetEnvironmentVariable(t "PYTHONHOME", p 0)'
  ExecWait '"$EXEDIR\runtime\pythonw.exe" -I -m sgdviz $0' $1
  ; With status 2, sgdviz has shown its own dialog.
  ${If} $1 != 0
  ${AndIf} $1 != 2
    MessageBox MB_ICONSTOP "sgdviz stopped with status $1. To see why, run this in a command prompt:$\n$\n$\"$EXEDIR\bin\sgdviz.cmd$\" $0"
  ${EndIf}
  SetErrorLevel $1
SectionEnd
