// Serves chessops as the rule "chess", with the moves and outcomes of adapter.cjs.

import { kingCastlesTo, makeSquare, squareRank } from "chessops";
import { Chess, castlingSide } from "chessops/chess";
import { INITIAL_FEN, makeFen, parseFen } from "chessops/fen";
import { makeSan } from "chessops/san";
import { serve, Reject } from "../../kits/node/ruletrace-kit.cjs";

/** @type {import("chessops").Role[]} */
const PROMOTIONS = ["knight", "bishop", "rook", "queen"];
const FIFTY_MOVES = 100; // The clock counts the moves of both players.

/** @param {Chess} game */
function resultOf(game) {
  if (game.isCheckmate()) return "checkmate";
  if (game.isStalemate()) return "stalemate";
  if (game.isInsufficientMaterial()) return "insufficient material";
  return game.halfmoves >= FIFTY_MOVES ? "fifty moves" : null;
}

/** @param {Chess} game */
function movesByName(game) {
  const moves = new Map();
  for (const [from, targets] of game.allDests()) {
    for (const to of targets) {
      const promotes = game.board.pawn.has(from) && [0, 7].includes(squareRank(to));
      for (const promotion of promotes ? PROMOTIONS : [undefined]) {
        const move = { from, to, promotion };
        moves.set(makeSan(game, move).replace(/[+#]$/, ""), move);
      }
    }
  }
  return moves;
}

/**
 * In chessops, a king castles by moving onto its rook.
 * @param {Chess} game
 * @param {import("chessops").NormalMove} move
 */
function describe(game, move) {
  const piece = game.board.getRole(move.from);
  const wing = castlingSide(game, move);
  const passing = piece === "pawn" && move.to === game.epSquare;
  const captured = passing ? "pawn" : game.board.getRole(move.to);
  return {
    side: game.turn,
    piece,
    from: makeSquare(move.from),
    to: makeSquare(wing ? kingCastlesTo(game.turn, wing) : move.to),
    captured: wing ? null : (captured ?? null),
    promotion: move.promotion ?? null,
    castled: Boolean(wing),
    "en-passant": passing,
  };
}

/** @type {import("../../kits/node/ruletrace-kit.cjs").Rule} */
function* chess({ fen = INITIAL_FEN }, play) {
  const loaded = parseFen(fen).chain((setup) => Chess.fromSetup(setup));
  if (loaded.isErr) throw new Reject(loaded.error.message);
  const game = loaded.unwrap();
  if (resultOf(game)) throw new Reject(`the game is over: ${resultOf(game)}`);
  play.state(() => ({ fen: makeFen(game.toSetup()) }));

  for (const _ of play.steps) {
    const moves = movesByName(game);
    const move = moves.get(play.choose("move", [...moves.keys()]));
    const moved = describe(game, move);
    game.play(move);

    const [ranks, , castling, enPassant, clock] = makeFen(game.toSetup()).split(" ");
    const result = resultOf(game);
    yield {
      board: ranks.replace(/\d/g, (empty) => ".".repeat(Number(empty))).split("/"),
      moved,
      check: game.isCheck(),
      castling,
      "en-passant": enPassant === "-" ? null : enPassant,
      clock: Number(clock),
      result,
    };
    if (result) return;
  }
}

serve("chessops", { chess });
