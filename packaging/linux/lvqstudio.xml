<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-lvqstudio-project">
    <comment>LVQ Studio project</comment>
    <icon name="lvqstudio"/>
    <glob pattern="*.lvqproj"/>
  </mime-type>
  <mime-type type="application/x-lvqstudio-model">
    <comment>LVQ Studio model</comment>
    <icon name="lvqstudio"/>
    <glob pattern="*.lvq"/>
  </mime-type>
  <mime-type type="application/x-lvqstudio-lesson">
    <comment>LVQ Studio lesson</comment>
    <icon name="lvqstudio"/>
    <glob pattern="*.lvqlesson"/>
  </mime-type>
</mime-info>
