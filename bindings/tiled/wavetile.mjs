// Adds wavetile's actions to Tiled's Map menu. Tiled runs only the scripts at the top of this folder.

import { fillEmptyCells, makeLargerMap, regrowSelection } from "./lib/actions.mjs";
import { Failure } from "./lib/command.mjs";
import { dialogs } from "./lib/dialogs.mjs";

/**
 * @param {string} id
 * @param {string} text
 * @param {string} shortcut
 * @param {(map: TileMap) => void} work
 * @returns {MenuItem}
 */
function register(id, text, shortcut, work) {
  const action = tiled.registerAction(id, () => {
    const map = /** @type {TileMap} */ (tiled.activeAsset);
    try {
      work(map);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      if (error.cell) showCell(map, error.cell);
      dialogs.alert(error.message);
    }
  });
  action.text = text;
  action.shortcut = shortcut;
  const enable = () => {
    action.enabled = Boolean(tiled.activeAsset && tiled.activeAsset.isTileMap);
  };
  enable();
  tiled.activeAssetChanged.connect(enable);
  return { action: id };
}

/**
 * @param {TileMap} map
 * @param {point} cell
 */
function showCell(map, { x, y }) {
  map.selectedArea.set(Qt.rect(x, y, 1, 1));
  const place = map.tileToScreen(x, y);
  tiled.mapEditor.currentMapView.centerOn(place.x, place.y);
}

tiled.extendMenu("Map", [
  { separator: true },
  register("WavetileRegrow", "Regrow Selection", "Ctrl+Alt+G", (map) => regrowSelection(map)),
  register(
    "WavetileRegrowLayers",
    "Regrow Selection on Selected Layers",
    "Ctrl+Alt+Shift+G",
    (map) => regrowSelection(map, map.selectedLayers)
  ),
  register("WavetileFill", "Fill Empty Cells", "Ctrl+Alt+E", fillEmptyCells),
  register("WavetileLarger", "New Map Like This...", "Ctrl+Alt+N", makeLargerMap),
]);
