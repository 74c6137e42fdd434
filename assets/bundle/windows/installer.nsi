; Installs for one user, so it needs no administrator. It removes only what it has written.
Target amd64-unicode
!include LogicLib.nsh
!include MUI2.nsh
!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\sgdviz"
Name "sgdviz ${VERSION}"
OutFile "${OUTPUT}"
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor zlib
BrandingText " "
InstallDir "$LOCALAPPDATA\Programs\sgdviz"
InstallDirRegKey HKCU "${ENTRY}" InstallLocation

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEPAGE_TEXT "This installs sgdviz for you alone, and adds it to the Start menu. It needs no administrator.$\r$\n$\r$\nAn earlier version is replaced. Your scenes, lessons and settings stay as they are."
!define MUI_FINISHPAGE_RUN "$INSTDIR\sgdviz.exe"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows lets no one write to a library that a running program has loaded.
!macro WaitUntilClosed
  ${DoWhile} ${FileExists} "$INSTDIR\runtime\python312.dll"
    ClearErrors
    FileOpen $0 "$INSTDIR\runtime\python312.dll" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "sgdviz is open. Close it, and then choose Retry." /SD IDCANCEL IDRETRY +2
    Abort "Nothing was changed."
  ${Loop}
!macroend

!macro RemoveProgram
  RMDir /r "$INSTDIR\runtime"
  RMDir /r "$INSTDIR\licences"
  Delete "$INSTDIR\bin\sgdviz.cmd"
  Delete "$INSTDIR\bin\sgdviz-prompt.cmd"
  RMDir "$INSTDIR\bin"
  Delete "$INSTDIR\sgdviz.exe"
!macroend

Section
  !insertmacro WaitUntilClosed
  ${If} ${FileExists} "$INSTDIR\sgdviz.exe"
    !insertmacro RemoveProgram
  ${EndIf}
  SetOutPath "$INSTDIR"
  File /r "${FOLDER}/*"
  WriteUninstaller "$INSTDIR\uninstall.exe"

  SetOutPath "$DOCUMENTS" ; where the shortcuts start, and so where files are first offered
  CreateShortcut "$SMPROGRAMS\sgdviz.lnk" "$INSTDIR\sgdviz.exe"
  CreateShortcut "$SMPROGRAMS\sgdviz command line.lnk" "$INSTDIR\bin\sgdviz-prompt.cmd" "" "$INSTDIR\sgdviz.exe"

  WriteRegStr HKCU "${ENTRY}" DisplayName sgdviz
  WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${ENTRY}" DisplayIcon "$INSTDIR\sgdviz.exe"
  WriteRegStr HKCU "${ENTRY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${ENTRY}" NoModify 1
  WriteRegDWORD HKCU "${ENTRY}" NoRepair 1
SectionEnd

Section Uninstall
  !insertmacro WaitUntilClosed
  !insertmacro RemoveProgram
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\sgdviz.lnk"
  Delete "$SMPROGRAMS\sgdviz command line.lnk"
  DeleteRegKey HKCU "${ENTRY}"
SectionEnd
