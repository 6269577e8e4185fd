# Imports the buildings of Unknown Horizons from its SQL data of 2011 (content/*.sql at commit ec357d0c34):
#
#   tidemill import game.sql balance.sql --map tools/horizons-2011.yaml --out my_mod/entities
mods: [../tests/fixtures/horizons]
entities:
  - sql: |
      SELECT building.*, class_package || '.' || class_type AS baseclass,
             coalesce(cost_active, 0) AS cost, coalesce(cost_inactive, 0) AS cost_inactive
      FROM building LEFT JOIN building_running_costs AS running ON running.building = id
      ORDER BY id
    folder: buildings
    file: $name
    template:
      id: $id
      name: $name
      baseclass: $baseclass
      radius: $radius
      cost: $cost
      cost_inactive: $cost_inactive
      size_x: $size_x
      size_y: $size_y
      inhabitants_start: $inhabitants_start
      inhabitants_max: $inhabitants_max
      button_name: $button_name
      tooltip_text: $tooltip_text
      settler_level: $settler_level
      buildingcosts:
        sql: SELECT * FROM building_costs ORDER BY resource
        where: {building: $id}
        map: {$resource: $amount}
      components:
        Health: {maxhealth: $health}
        Storage:
          SlotsStorage:
            sql: SELECT DISTINCT object_id FROM storage
            where: {object_id: $id}
            one:
              slot_sizes:
                sql: SELECT * FROM storage ORDER BY resource
                where: {object_id: $id}
                map: {$resource: $size}
        Producer:
          sql: &producers |
            SELECT DISTINCT object_id, object_id IN (
              SELECT object_id FROM production_line JOIN unit_production ON production_line = id
            ) AS builds_units
            FROM production_line
          where: {object_id: $id, builds_units: false}
          one: &production
            productionlines:
              sql: |
                SELECT id AS line, object_id, time, nullif(changes_animation, 1) AS changes_animation,
                       nullif(enabled_by_default, 1) AS enabled_by_default
                FROM production_line ORDER BY id
              where: {object_id: $id}
              map:
                $line:
                  time: $time
                  changes_animation: $changes_animation as bool
                  enabled_by_default: $enabled_by_default as bool
                  level:
                    sql: SELECT * FROM settler_production_line ORDER BY level
                    where: {production_line: $line}
                    list: $level
                  consumes:
                    sql: SELECT * FROM production WHERE amount < 0 ORDER BY rowid
                    where: {production_line: $line}
                    list: [$resource, $amount]
                  produces:
                    sql: |
                      SELECT production_line, resource, amount FROM production WHERE amount > 0
                      UNION ALL SELECT production_line, unit, amount FROM unit_production
                    where: {production_line: $line}
                    list: [$resource, $amount]
        UnitProducer:
          sql: *producers
          where: {object_id: $id, builds_units: true}
          one: *production
        AmbientSound:
          sql: SELECT object, file FROM object_sounds JOIN sounds ON sound = id
          where: {object: $id}
          one: {soundfiles: [$file]}
      actionsets:
        sql: SELECT * FROM action_set ORDER BY level, action_set_id
        where: {object_id: $id}
        map:
          $action_set_id: {level: $level, preview: $preview_action_set_id}
