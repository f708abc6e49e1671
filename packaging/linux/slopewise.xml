<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-slopewise">
    <comment>Slopewise document</comment>
    <icon name="slopewise"/>
    <glob pattern="*.slopewise"/>
  </mime-type>
  <mime-type type="application/x-slopewise-lesson">
    <comment>Slopewise lesson</comment>
    <sub-class-of type="text/plain"/>
    <icon name="slopewise"/>
    <glob pattern="*.slopewise-lesson"/>
  </mime-type>
</mime-info>
