---@meta _
-- # Pictures
-- See [browser.md](browser.md#drawing-a-game).

---@class tidemill
local tm = {}

---Declares a picture of the game for `tidemill play`. It cannot change the world. Several are drawn in load order.
---@param fn fun(draw: tm.Draw, viewer: tm.Viewer)
function tm.view(fn) end

---Who looks, and at what.
---@class tm.Viewer
---@field seat? integer # The human seat that the page plays for; nil for an onlooker.
---@field players { name: string, color: string }[] # By seat.
---@field ui table # What the last click left for the view to remember.
---@field left number # An edge of what is on or near the screen.
---@field top number
---@field right number
---@field bottom number
---@field scale number # Pixels per unit.

---What a click does.
---@class tm.Click
---@field command? string # Is played for the viewer's seat.
---@field args? table
---@field ui? table # Replaces `viewer.ui`, unless the command is refused.
---@field at? string[] # The two keys that get the clicked cell's x and y: of `args` with a command, else of `ui`.

---Colours are written like `"#3a7bd5"`, `"#3a7bd580"` or `"white"`. In a sprite, `"current"` is the stamp's `color`.
---@class tm.Paint
---@field fill? string
---@field stroke? string
---@field thickness? number # Of the stroke. Default: two pixels.
---@field opacity? number # From 0 to 1.

---@class tm.Rect: tm.Paint
---@field x number
---@field y number
---@field width number
---@field height number
---@field radius? number # Of its corners.

---@class tm.Rects: tm.Paint
---@field boxes number[] # x, y, width and height of each.

---@class tm.Circle: tm.Paint
---@field x number
---@field y number
---@field radius number

---@class tm.Points: tm.Paint
---@field points number[] # x and y of each.

---@class tm.Path: tm.Paint
---@field d string # SVG path data.

---@class tm.Label: tm.Paint
---@field x number
---@field y number # Its middle.
---@field text string
---@field size? number # Default: 1.
---@field align? "left"|"center"|"right" # Default: center.

---How a sprite is shown.
---@class tm.Look
---@field sprite string
---@field size? number # The side of its square. Default: 1.
---@field rotation? number # Degrees clockwise, about its middle.
---@field color? string
---@field opacity? number

---@class tm.Stamp: tm.Look
---@field x number # Its top left corner.
---@field y number
---@field entity? tm.Entity # A click picks this one for the inspector, and the stamp glides when it moves.
---@field glide? number # The game seconds that such a move takes.

---@class tm.Stamps: tm.Look
---@field points number[] # x and y of each.

---@class tm.Area
---@field x number
---@field y number
---@field width number
---@field height number
---@field label string # Its tooltip, and its name for a screen reader.
---@field click? tm.Click|tm.Move
---@field hover? tm.Look # Shown under the pointer or the focus: at the area's corner, or at the cell if the click has `at`.

---@class tm.Button
---@field text string
---@field click? tm.Click|tm.Move
---@field hint? string # Its tooltip.
---@field key? string # A key that presses it, such as `"r"`.
---@field sprite? string # Its icon.
---@field color? string # Of the icon.
---@field rotation? number # Of the icon.
---@field selected? boolean
---@field disabled? boolean

---@class tm.Sound
---@field id string|integer # It plays when the picture before had no sound of this id.
---@field notes number[] # In hertz, one after the other, up to 32. 0 is a rest.
---@field seconds? number # Of each note. Default: 0.12.
---@field wave? "sine"|"triangle"|"square"|"sawtooth" # Default: triangle.
---@field volume? number # From 0 to 1. Default: 0.3.
---@field every? number # Repeats after so many seconds.

---What a view draws with. x grows rightwards and y downwards, in units of the view's choice.
---@class tm.Draw
local draw = {}

---Sets the area that the page shows until the user pans or zooms, and the background.
---@param spec { x: number, y: number, width: number, height: number, fill?: string }
function draw.camera(spec) end

---Draws a rectangle.
---@param spec tm.Rect
function draw.rect(spec) end

---Draws many rectangles as one shape.
---@param spec tm.Rects
function draw.rects(spec) end

---Draws a circle.
---@param spec tm.Circle
function draw.circle(spec) end

---Draws a line through points.
---@param spec tm.Points
function draw.line(spec) end

---Draws a closed outline through points.
---@param spec tm.Points
function draw.polygon(spec) end

---Draws any outline.
---@param spec tm.Path
function draw.path(spec) end

---Writes one line on the map.
---@param spec tm.Label
function draw.text(spec) end

---Defines a sprite for this picture, unless it has one of that name. Returns the name.
---@param name string
---@param size number # Its shapes lie in a square from 0, 0 to this.
---@param paint fun() # Draws them.
---@return string
function draw.sprite(name, size, paint) end

---Draws a sprite.
---@param spec tm.Stamp
function draw.stamp(spec) end

---Draws a sprite at many points, much faster than one by one.
---@param spec tm.Stamps
function draw.stamps(spec) end

---Makes a rectangle of the map clickable. A later one lies on top.
---@param spec tm.Area
function draw.area(spec) end

---Adds a heading to the side panel.
---@param spec { text: string }
function draw.heading(spec) end

---Adds a line to the side panel, after a dot if it has a colour.
---@param spec { text: string, color?: string }
function draw.note(spec) end

---Adds a table to the side panel.
---@param spec { columns?: string[], rows: any[][] }
function draw.table(spec) end

---Adds a button to the side panel.
---@param spec tm.Button
function draw.button(spec) end

---Plays a few notes.
---@param spec tm.Sound
function draw.sound(spec) end
