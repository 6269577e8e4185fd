local tm = require "tidemill"

tm.property("habitat", tm.text())
tm.component("Health", { config = { max = tm.int { default = 10 }, regen = 0 } })
tm.component("Sign", { state = { text = "", number = 0, flag = true } })

tm.system("read_signs", {
  query = { "Sign" },
  each = function(sign)
    print(("%s|%s|%s"):format(sign.text, sign.number, sign.flag))
  end,
})
