; ltviz-window.exe, which has the icon, and opens the window with no console.

!include program.nsh
!include FileFunc.nsh
!include LogicLib.nsh
!insertmacro Describe ltviz

OutFile "${BUNDLE}/ltviz-window.exe"
SilentInstall silent

Section
  ${GetParameters} $0
  ClearErrors
  ; -I keeps out the settings and packages of any other Python on the computer.
  Exec '"$EXEDIR\python\pythonw.exe" -I -c "import ltviz.cli; raise SystemExit(ltviz.cli.windowed())" $0'
  ${If} ${Errors}
    MessageBox MB_ICONSTOP "ltviz cannot start its Python. If this is the zip file, extract all of it first. Otherwise install ltviz again."
    SetErrorLevel 1
  ${EndIf}
SectionEnd
