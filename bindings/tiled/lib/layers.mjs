/**
 * The tile and object layers among `layers` and inside their groups, from the bottom up.
 * @param {readonly Layer[]} layers
 * @returns {Layer[]}
 */
export function leavesOf(layers) {
  /** @type {Layer[]} */
  const leaves = [];
  for (const layer of layers) {
    if (layer.isGroupLayer) leaves.push(...leavesOf(/** @type {GroupLayer} */ (layer).layers));
    else if (!layer.isImageLayer) leaves.push(layer);
  }
  return leaves;
}

/**
 * @param {Layer} layer
 * @returns {boolean}
 */
export function isLocked(layer) {
  return layer.locked || Boolean(layer.parentLayer && isLocked(layer.parentLayer));
}

/**
 * The layer's name after those of its groups, as the command spells it.
 * @param {Layer} layer
 * @returns {string}
 */
export function pathOf(layer) {
  return layer.parentLayer ? `${pathOf(layer.parentLayer)}/${layer.name}` : layer.name;
}
