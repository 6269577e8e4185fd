<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="{{ cases | length }}" failures="{{ failed }}" time="{{ seconds }}">
  <testsuite name="smoke {{ name }}" tests="{{ cases | length }}" failures="{{ failed }}" errors="0" time="{{ seconds }}">
  {% for case in cases %}
    {% if case.group %}
    <testcase classname="{{ name }}" name="{{ case.name }}" time="{{ case.seconds }}">
      <failure type="{{ case.group.kind }}" message="{{ case.failure }}">The first game to fail in this way had {{ case.group.game }}:
{{ case.group.details }}

To reproduce that one:
  {{ case.group.command }}</failure>
    </testcase>
    {% else %}
    <testcase classname="{{ name }}" name="{{ case.name }}" time="{{ case.seconds }}"/>
    {% endif %}
  {% endfor %}
  </testsuite>
</testsuites>
