<?xml version='1.0' encoding='utf-8'?>
<testsuites name="replication">
  <testsuite name="claims" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="claims.topology" name="topology.figure1-barcode">
      <system-out>PASS: 15 bars, within .0001</system-out>
    </testcase>
  </testsuite>
</testsuites>
