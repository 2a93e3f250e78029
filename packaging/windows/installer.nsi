; Installs for one user, with no administrator. Students' work is in $APPDATA\ltviz, which this never touches.

!include program.nsh
!if ${COMPRESSOR} == lzma
  SetCompressor /SOLID lzma
  SetCompressorDictSize 64
!else
  SetCompressor zlib
!endif
!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include Win\COM.nsh
!include Win\Propkey.nsh
!insertmacro Describe "ltviz installer"

OutFile "${OUTPUT}"
BrandingText "ltviz ${VERSION}"
AllowSkipFiles off

!define FOLDER "$LOCALAPPDATA\Programs\ltviz"
!define WINDOW "$INSTDIR\ltviz-window.exe"
!define UNINSTALLER "$INSTDIR\ltviz-uninstall.exe"
!define SHORTCUT "$SMPROGRAMS\ltviz.lnk"
!define EXTENSION "Software\Classes\.ltviz"
!define FILE_TYPE "Software\Classes\ltviz.scenes"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\ltviz"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${SIDEBAR}"
!define MUI_WELCOMEPAGE_TITLE "Install ltviz ${VERSION}"
!define MUI_WELCOMEPAGE_TEXT "Statistical learning theory that you can touch.$\n$\nThis installs ltviz for you alone, and needs no administrator. It replaces any other version, and keeps your work.$\n$\nltviz uses Qt and other open-source libraries. Their terms are in NOTICES.txt, in the program's folder."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!define MUI_FINISHPAGE_TITLE "ltviz is ready"
!define MUI_FINISHPAGE_TEXT "Open it from the Start menu, or double-click a .ltviz file."
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!define MUI_FINISHPAGE_RUN_TEXT "Open ltviz now"
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes the program. Your .ltviz files, settings and progress in lessons are kept."
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A program's files cannot be written to while it runs, so removing them then would leave half of it.
!macro WaitUntilClosed
  ${DoWhile} ${FileExists} "$INSTDIR\python\python3.dll"
    ClearErrors
    FileOpen $0 "$INSTDIR\python\python3.dll" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "ltviz is running. Close it, then choose Retry." /SD IDCANCEL IDCANCEL`
      Abort "Nothing was changed."
    ${EndIf}
  ${Loop}
!macroend

; By name, so that a file which someone saved beside the program stays.
!macro RemoveProgram
  RMDir /r "$INSTDIR\python"
  RMDir /r "$INSTDIR\licenses"
  Delete "$INSTDIR\ltviz.exe"
  Delete "${WINDOW}"
  Delete "$INSTDIR\NOTICES.txt"
!macroend

!macro EditPath action
  nsExec::ExecToLog '"$INSTDIR\python\python.exe" -I "$INSTDIR\python\user_path.py" ${action} "$INSTDIR"'
  Pop $0
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=1000
!macroend

!macro AnnounceFileTypes
  System::Call 'shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)' ; SHCNE_ASSOCCHANGED
!macroend

Function .onInit
  ; Always here, where the folders that an upgrade deletes can only be ours.
  StrCpy $INSTDIR "${FOLDER}"
  ${IfNot} ${AtLeastBuild} 17763
    MessageBox MB_ICONSTOP "ltviz needs Windows 10 (version 1809) or later." /SD IDOK
    Abort
  ${EndIf}
FunctionEnd

; The window gives the taskbar the same id, so that pinning it pins this shortcut and not Python.
Function NameShortcut
  !insertmacro ComHlpr_CreateInProcInstance ${CLSID_ShellLink} ${IID_IShellLink} r0 ""
  ${IUnknown::QueryInterface} $0 '("${IID_IPersistFile}",.r1)'
  ${IUnknown::QueryInterface} $0 '("${IID_IPropertyStore}",.r2)'
  StrCpy $6 "${SHORTCUT}"
  ${IPersistFile::Load} $1 '(r6,2)' ; STGM_READWRITE
  System::Call '*${SYSSTRUCT_PROPERTYKEY}(${PKEY_AppUserModel_ID})p.r3'
  System::Call '*(&w6 "ltviz")p.r4'
  System::Call '*${SYSSTRUCT_PROPVARIANT}(${VT_LPWSTR},,p r4)p.r5'
  ${IPropertyStore::SetValue} $2 '($3,$5)'
  ${IPropertyStore::Commit} $2 ""
  ${IPersistFile::Save} $1 '(r6,1)'
  ${IUnknown::Release} $2 ""
  ${IUnknown::Release} $1 ""
  ${IUnknown::Release} $0 ""
FunctionEnd

Section
  !insertmacro WaitUntilClosed
  DetailPrint "Copying the program…"
  SetDetailsPrint none
  !insertmacro RemoveProgram
  SetOutPath $INSTDIR
  ; First, so that an installation that is cut short can be removed.
  WriteUninstaller "${UNINSTALLER}"
  WriteRegStr HKCU "${LISTING}" DisplayName ltviz
  WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTING}" DisplayIcon "${WINDOW}"
  WriteRegStr HKCU "${LISTING}" InstallLocation $INSTDIR
  WriteRegStr HKCU "${LISTING}" UninstallString '"${UNINSTALLER}"'
  WriteRegStr HKCU "${LISTING}" QuietUninstallString '"${UNINSTALLER}" /S'
  WriteRegDWORD HKCU "${LISTING}" EstimatedSize ${KILOBYTES}
  WriteRegDWORD HKCU "${LISTING}" NoModify 1
  WriteRegDWORD HKCU "${LISTING}" NoRepair 1
  File /r "${BUNDLE}/*"
  File /oname=python\user_path.py user_path.py
  SetDetailsPrint both

  WriteRegStr HKCU "${EXTENSION}" "" ltviz.scenes
  WriteRegStr HKCU "${FILE_TYPE}" "" "ltviz scenes"
  WriteRegStr HKCU "${FILE_TYPE}\DefaultIcon" "" "${WINDOW},0"
  WriteRegStr HKCU "${FILE_TYPE}\shell\open\command" "" '"${WINDOW}" "%1"'
  !insertmacro AnnounceFileTypes
  !insertmacro EditPath add

  ; This becomes the shortcut's working folder, where the program first offers to save.
  SetOutPath $DOCUMENTS
  CreateShortcut "${SHORTCUT}" "${WINDOW}" "" "" "" "" "" "Statistical learning theory that you can touch"
  Call NameShortcut
SectionEnd

Section Uninstall
  StrCpy $INSTDIR "${FOLDER}"
  !insertmacro WaitUntilClosed
  !insertmacro EditPath remove
  DetailPrint "Removing the program…"
  SetDetailsPrint none
  !insertmacro RemoveProgram
  Delete "${UNINSTALLER}"
  RMDir $INSTDIR
  Delete "${SHORTCUT}"
  DeleteRegKey HKCU "${EXTENSION}"
  DeleteRegKey HKCU "${FILE_TYPE}"
  DeleteRegKey HKCU "${LISTING}"
  !insertmacro AnnounceFileTypes
  SetDetailsPrint both
SectionEnd
