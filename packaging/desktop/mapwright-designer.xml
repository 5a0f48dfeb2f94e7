<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-mapwright-job+json">
    <comment>Mapwright job</comment>
    <sub-class-of type="application/json"/>
    <icon name="mapwright-designer"/>
    <glob pattern="*.job.json" weight="60"/>
  </mime-type>
</mime-info>
