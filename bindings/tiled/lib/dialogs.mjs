/** Every dialog that the extension opens. They block, so the tests put their own in place. */
export const dialogs = {
  /** @param {string} text */
  alert(text) {
    // Qt would take a message that starts with a tag, from a layer's name, for HTML.
    tiled.alert(text.replace(/</g, "<\u2060"), "wavetile");
  },

  /**
   * @param {string} label
   * @param {string} suggestion
   * @returns {string} Empty if the user cancels.
   */
  prompt(label, suggestion) {
    return tiled.prompt(label, suggestion, "wavetile").trim();
  },
};
