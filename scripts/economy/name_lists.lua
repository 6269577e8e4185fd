---@param names string Separated by commas.
---@return string[]
local function list(names)
  local split = {}
  for name in names:gmatch("%a[^,\n]*") do
    table.insert(split, name)
  end
  return split
end

return {
  ships = list [[
    Morning Tide, Patient Heron, Salt Lark, Fair Bargain, Northern Wren, Good Measure, Amber Gull
    Second Wind, Kittiwake, Honest Penny, Slack Water, Merry Cooper, Long Errand, Sandpiper
    Evening Bell, Barley Maid, Steady Hand, Silver Herring, Homeward, Little Dipper
  ]],
  pirate_ships = list [[
    Black Undertow, Widow's Toll, Red Lamprey, Ill Tidings, Hungry Reef, Last Warning, Grinning Eel
    Cold Comfort, Rusty Cutlass, Foul Weather, Gallows Bird, Empty Purse
  ]],
  settlements = list [[
    Aldermouth, Brinewick, Cobble Quay, Dunhaven, Eelstrand, Fernholm, Gorse Point, Heronsby
    Ivy Sound, Juniper Bay, Kelpford, Larkness, Millrace, Netherwharf, Oysterley, Puffin Head
    Quernstead, Reedwater, Samphire, Tidesend, Upper Shingle, Vetchcombe, Whelkton, Yarrow Ferry
  ]],
  soldiers = list [[
    Anselm Pike, Berta Flint, Corin Ward, Dagny Holt, Edric Thorn, Frida Stark, Gareth Bolt, Hilda Marsh
    Ivo Brand, Jorun Steel, Konrad Ash, Liv Archer
  ]],
  inhabitants = list [[
    Ada, Bram, Cecily, Dorian, Elsa, Finn, Greta, Hugo, Ines, Jasper, Karin, Lowell, Mabel, Nils, Odile, Piet
  ]],
}
