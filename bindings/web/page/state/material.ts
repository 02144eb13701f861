// Tells the maps of a material apart by the words that texture libraries put in their names.

import { folderOf, stemOf } from "./names.js";

const ROLES = {
  Colour: /^(albedo|basecolou?r|base|colou?r|col|diffuse|diff|d)$/,
  Normal: /^(normals?|normalmap|nor|nrm|norm|n)(gl|dx)?$/,
  Height: /^(height|heightmap|displacement|disp|bump|depth|h)$/,
  Roughness: /^(roughness|rough)$/,
  Occlusion: /^(ambientocclusion|ambient|occlusion|ao)$/,
  Metal: /^(metallic|metalness|metal)$/,
  Gloss: /^(glossiness|gloss|smoothness|specular|spec|s)$/,
  Emission: /^(emission|emissive|glow)$/,
  Opacity: /^(opacity|alpha)$/,
  Packed: /^(orm|arm)$/,
};
/** Words that differ between the maps of one material without naming a role. */
const ASIDES = /^(gl|dx|opengl|directx|map|\d*bits?|8|16)$/;

export type Role = keyof typeof ROLES;

function wordsOf(path: string): string[] {
  const spaced = stemOf(path).replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2");
  return spaced.toLowerCase().split(/[\s_.-]+/);
}

function roleOfWord(word: string): Role | undefined {
  return (Object.keys(ROLES) as Role[]).find((role) => ROLES[role].test(word));
}

/** The last word that names a role decides, since a material may be called `rough_metal`. */
export function roleOf(path: string): Role | undefined {
  return wordsOf(path).map(roleOfWord).findLast(Boolean);
}

/** Whether a normal map's green points down, as DirectX has it. */
export function isGreenDown(path: string): boolean {
  return wordsOf(path).some((word) => /(dx|directx)$/.test(word));
}

export interface Material {
  name: string;
  colour: string;
  maps: string[];
}

/** Groups pictures whose names differ only in their roles. A colour map may have no role. */
export function materialsAmong(pictures: readonly string[]): Material[] {
  const groups = new Map<string, string[]>();
  for (const path of pictures) {
    const rest = wordsOf(path).filter((word) => !roleOfWord(word) && !ASIDES.test(word));
    const key = folderOf(path) + rest.join(" ");
    groups.set(key, [...(groups.get(key) ?? []), path]);
  }
  return [...groups].flatMap(([key, paths]) => {
    const colours = paths.filter((path) => (roleOf(path) ?? "Colour") === "Colour");
    const [colour = paths.find((path) => roleOf(path) === "Height")] = colours;
    const maps = paths.filter((path) => path !== colour);
    if (colour === undefined || colours.length > 1 || maps.length === 0) return [];
    return [{ name: key.slice(folderOf(key).length) || "material", colour, maps }];
  });
}
