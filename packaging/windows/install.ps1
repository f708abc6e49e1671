# Adds the Slopewise in this folder to your Start menu and file types.
# The app stays where it is. `install.ps1 -Remove` undoes this.
param([switch]$Remove)
$ErrorActionPreference = 'Stop'

$program = Join-Path $PSScriptRoot 'slopewise.exe'
$shortcut = Join-Path ([Environment]::GetFolderPath('Programs')) 'Slopewise.lnk'
$classes = 'HKCU:\Software\Classes'
$types = @{ '.slopewise' = 'Document'; '.slopewise-lesson' = 'Lesson' }

foreach ($extension in $types.Keys) {
    $kind = $types[$extension]
    $class = "$classes\Slopewise.$kind"
    if ($Remove) {
        Remove-Item "$classes\$extension", $class -Recurse -ErrorAction SilentlyContinue
        continue
    }
    New-Item "$classes\$extension" -Value "Slopewise.$kind" -Force | Out-Null
    New-Item $class -Value "Slopewise $($kind.ToLower())" -Force | Out-Null
    New-Item "$class\DefaultIcon" -Value "`"$program`",0" -Force | Out-Null
    New-Item "$class\shell\open\command" -Value "`"$program`" `"%1`"" -Force | Out-Null
}

if ($Remove) {
    Remove-Item $shortcut -ErrorAction SilentlyContinue
    'Slopewise is out of your Start menu. You can delete this folder.'
} else {
    $link = (New-Object -ComObject WScript.Shell).CreateShortcut($shortcut)
    $link.TargetPath = $program
    $link.Save()
    'Slopewise is in your Start menu. If you move this folder, run install.ps1 again.'
}
