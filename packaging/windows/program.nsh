; What the installer and the window's launcher have in common.

Target amd64-unicode
Name ltviz
Icon "${ICON}"
RequestExecutionLevel user
ManifestDPIAware true

!macro Describe description
  VIProductVersion "${VERSION}.0"
  VIAddVersionKey ProductName ltviz
  VIAddVersionKey ProductVersion "${VERSION}"
  VIAddVersionKey FileVersion "${VERSION}"
  VIAddVersionKey FileDescription "${description}"
  VIAddVersionKey LegalCopyright "See NOTICES.txt"
!macroend
