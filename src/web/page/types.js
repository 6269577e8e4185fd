// What the server sends. A picture's parts are what the view gave to `draw`.

/**
 * @typedef {object} Paint
 * @property {string} [fill]
 * @property {string} [stroke]
 * @property {number} [thickness]
 * @property {number} [opacity]
 *
 * @typedef {{ x: number, y: number }} Point
 * @typedef {Point & { width: number, height: number }} Box
 * @typedef {{ sprite: string, size?: number, rotation?: number, color?: string, opacity?: number }} Look
 * @typedef {Look & Point & { kind: "stamp", entity?: number, glide?: number }} Stamp
 * @typedef {Look & { kind: "stamps", points: number[] }} Stamps
 * @typedef {Paint & Point & { kind: "text", text: string, size?: number, align?: CanvasTextAlign }} Label
 * @typedef {Paint & (
 *   | Box & { kind: "rect", radius?: number }
 *   | { kind: "rects", boxes: number[] }
 *   | Point & { kind: "circle", radius: number }
 *   | { kind: "line" | "polygon", points: number[] }
 *   | { kind: "path", d: string }
 * )} Outline
 * @typedef {Outline | Label | Stamp | Stamps} Shape
 * @typedef {Record<string, { size: number, shapes: Shape[] }>} Sprites
 * @typedef {{ command?: string, args?: object, ui?: object, at?: [string, string] }} Click
 * @typedef {Box & { label: string, click?: Click, hover?: Look }} Area
 * @typedef {{ kind: "button", text: string, click?: Click, hint?: string, key?: string, selected?: boolean,
 *   disabled?: boolean } & Partial<Look>} Button
 * @typedef {{ kind: "table", columns?: string[], rows: unknown[][] }} Table
 * @typedef {Button | Table | { kind: "heading" | "note", text: string, color?: string }} PanelItem
 * @typedef {{ id: string | number, notes: number[], seconds?: number, wave?: OscillatorType, volume?: number,
 *   every?: number }} Sound
 *
 * @typedef {object} Picture
 * @property {Box & { fill?: string }} [camera]
 * @property {Shape[]} shapes
 * @property {Sprites} sprites
 * @property {Area[]} areas
 * @property {PanelItem[]} panel
 * @property {Sound[]} sounds
 *
 * @typedef {{ tick: number, firstTick: number, entities: number, canUndo: boolean, picture?: Picture,
 *   problem?: string }} Frame
 *
 * @typedef {object} Status
 * @property {string} game
 * @property {number} changes
 * @property {number} reloads
 * @property {"initialized" | "running" | "paused" | "stopped" | "over" | "finished"} state
 * @property {number} tick
 * @property {number | null} turn
 * @property {string} speed
 * @property {{ isThinking: boolean, seconds: number | null, depth: number, nodes: number }[]} players
 * @property {{ winners: number[], scores: number[], reason: string } | null} result
 * @property {string | null} problem
 *
 * @typedef {{ kind: string, name: string, color: string }} Sitter
 * @typedef {{ seats: Sitter[], seed: string, settings: [string, string][], scenario: string | null, clock: string,
 *   nodes: number | null }} Lineup
 * @typedef {{ name: string, tickRate: number, settings: Record<string, unknown>, scenarios: string[],
 *   minSeats: number, maxSeats: number, isTurnBased: boolean, hasCommands: boolean, engines: string[],
 *   colors: string[], lineup: Lineup }} About
 *
 * @typedef {{ name: string, type: string, doc: string, value: unknown, origin: string | null }} Field
 * @typedef {{ tick: number, event: string, cause: string, component?: string, [key: string]: any }} JournalRecord
 * @typedef {{ isAlive: boolean, template: string | number | null, place: string | null, history: JournalRecord[],
 *   components: { name: string, doc: string, fields: Field[] }[] }} Entity
 */

export {};
