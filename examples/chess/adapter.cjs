// Serves chess.js as the rule "chess". A step is one player's move, in algebraic notation.
"use strict";

const { Chess, DEFAULT_POSITION, validateFen } = require("chess.js");
const { serve, Reject } = require("../../kits/node/ruletrace-kit.cjs");

const SIDES = { w: "white", b: "black" };
const PIECES = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };

/**
 * A repeated position does not end the game here: a FEN, which is the saved state, has no history.
 * @param {Chess} game
 */
function resultOf(game) {
  if (game.isCheckmate()) return "checkmate";
  if (game.isStalemate()) return "stalemate";
  if (game.isInsufficientMaterial()) return "insufficient material";
  return game.isDrawByFiftyMoves() ? "fifty moves" : null;
}

/** @type {import("../../kits/node/ruletrace-kit.cjs").Rule} */
function* chess({ fen = DEFAULT_POSITION }, play) {
  const { error } = validateFen(fen);
  if (error) throw new Reject(error);
  const game = new Chess(fen);
  if (resultOf(game)) throw new Reject(`the game is over: ${resultOf(game)}`);
  play.state(() => ({ fen: game.fen() }));

  for (const _ of play.steps) {
    // Without the + or # of a check, a move has the same name in a build that misjudges checks.
    const names = game.moves().map((name) => name.replace(/[+#]$/, ""));
    const move = game.move(play.choose("move", names));
    const mover = `${SIDES[move.color]} ${PIECES[move.piece]}`;
    if (move.captured) play.note(`The ${mover} takes a ${PIECES[move.captured]}`);
    if (game.inCheck()) play.note(`The ${SIDES[game.turn()]} king is in check`);

    const [ranks, , castling, enPassant, clock] = game.fen().split(" ");
    const result = resultOf(game);
    yield {
      // Rows of equal length, which a report draws as a board.
      board: ranks.replace(/\d/g, (empty) => ".".repeat(Number(empty))).split("/"),
      moved: {
        side: SIDES[move.color],
        piece: PIECES[move.piece],
        from: move.from,
        to: move.to,
        captured: PIECES[move.captured] ?? null,
        promotion: PIECES[move.promotion] ?? null,
        castled: move.isKingsideCastle() || move.isQueensideCastle(),
        "en-passant": move.isEnPassant(),
      },
      check: game.inCheck(),
      castling,
      "en-passant": enPassant === "-" ? null : enPassant,
      clock: Number(clock),
      result,
    };
    if (result) return;
  }
}

serve("chess.js", { chess });
