#!/bin/sh
# Adds the Slopewise in this folder to your menu, file types and ~/.local/bin.
# The app stays where it is. `install.sh --remove` undoes this.
set -eu

here=$(dirname "$(readlink -f "$0")")
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/slopewise.desktop
types=$data/mime/packages/slopewise.xml
icon=$data/icons/hicolor/scalable/apps/slopewise.svg
link=$HOME/.local/bin/slopewise

# The command may belong to another install, such as pipx's.
link_is_ours() {
    [ -L "$link" ] && { [ ! -e "$link" ] || [ -d "$(dirname "$(readlink "$link")")/_internal" ]; }
}

case ${1-} in
"")
    for file in "$entry" "$types" "$icon" "$link"; do mkdir -p "$(dirname "$file")"; done
    cp "$here/slopewise.xml" "$types"
    cp "$here/slopewise.svg" "$icon"
    # Exec is unescaped twice: as a string, and then as a quoted argument.
    program=$(printf %s "$here/slopewise" | sed 's/[\\"`$]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
    {
        grep -v '^Exec=' "$here/slopewise.desktop"
        printf 'Exec=env SLOPEWISE_FROM_DESKTOP=1 "%s" %%f\n' "$program"
    } >"$entry"
    if link_is_ours || [ ! -e "$link" ]; then
        ln -sf "$here/slopewise" "$link"
    else
        echo "$link is another program's, and stays as it is."
    fi
    echo "Slopewise is in your menu. If you move this folder, run install.sh again."
    ;;
--remove)
    rm -f "$entry" "$types" "$icon"
    if link_is_ours; then rm "$link"; fi
    echo "Slopewise is out of your menu. You can delete this folder."
    ;;
*)
    echo "Usage: $0 [--remove]" >&2
    exit 2
    ;;
esac

# A desktop that lacks these tools does not use their caches.
update-mime-database "$data/mime" >/dev/null 2>&1 || true
update-desktop-database "$data/applications" >/dev/null 2>&1 || true
