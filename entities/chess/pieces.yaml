# `worth` is what the engine `search` thinks of a piece, in hundredths of a pawn.
id: pawn
abstract: true
worth: 100
components:
  Piece: {kind: pawn}
---
id: knight
abstract: true
worth: 310
components:
  Piece: {kind: knight}
---
id: bishop
abstract: true
worth: 325
components:
  Piece: {kind: bishop}
---
id: rook
abstract: true
worth: 500
components:
  Piece: {kind: rook}
---
id: queen
abstract: true
worth: 925
components:
  Piece: {kind: queen}
---
id: king
abstract: true
worth: 0
components:
  Piece: {kind: king}
---
id: white_pawn
extends: pawn
components:
  Piece: {color: white}
---
id: white_knight
extends: knight
components:
  Piece: {color: white}
---
id: white_bishop
extends: bishop
components:
  Piece: {color: white}
---
id: white_rook
extends: rook
components:
  Piece: {color: white}
---
id: white_queen
extends: queen
components:
  Piece: {color: white}
---
id: white_king
extends: king
components:
  Piece: {color: white}
---
id: black_pawn
extends: pawn
components:
  Piece: {color: black}
---
id: black_knight
extends: knight
components:
  Piece: {color: black}
---
id: black_bishop
extends: bishop
components:
  Piece: {color: black}
---
id: black_rook
extends: rook
components:
  Piece: {color: black}
---
id: black_queen
extends: queen
components:
  Piece: {color: black}
---
id: black_king
extends: king
components:
  Piece: {color: black}
