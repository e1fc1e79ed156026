#!/bin/sh
# Adds LVQ Studio, where it now lies, to this user's menu and file types. It needs no root.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
share=${XDG_DATA_HOME:-$HOME/.local/share}
mkdir -p "$share/applications" "$share/mime/packages" "$share/icons/hicolor/scalable/apps"

cp "$here/lvqstudio.svg" "$share/icons/hicolor/scalable/apps/"
cp "$here/lvqstudio.xml" "$share/mime/packages/"
# A desktop entry unescapes a quoted path twice.
quoted=$(printf '%s' "$here/lvqstudio" | sed 's/\\/\\\\\\\\/g; s/["`$]/\\\\&/g; s/%/%%/g')
{
    grep -v '^Exec=' "$here/lvqstudio.desktop"
    printf 'Exec="%s" %%f\n' "$quoted"
} >"$share/applications/lvqstudio.desktop"

if command -v update-mime-database >/dev/null; then update-mime-database "$share/mime"; fi
if command -v update-desktop-database >/dev/null; then update-desktop-database "$share/applications"; fi
echo "LVQ Studio is in your menu."
