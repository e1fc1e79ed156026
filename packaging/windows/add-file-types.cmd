@echo off
rem Opens projects, models and lessons with LVQ Studio, where it now lies, for this user only.
set classes=HKCU\Software\Classes
reg add %classes%\LVQStudio.Document /ve /d "LVQ Studio file" /f
reg add %classes%\LVQStudio.Document\DefaultIcon /ve /d "%~dp0LVQ Studio.exe,0" /f
reg add %classes%\LVQStudio.Document\shell\open\command /ve /d "\"%~dp0LVQ Studio.exe\" \"%%1\"" /f
for %%s in (lvqproj lvq lvqlesson) do reg add %classes%\.%%s /ve /d LVQStudio.Document /f
