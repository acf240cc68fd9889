/** What each `<name>/generator.ts` here exports beside its default export. The build makes Nx's manifests from it. */
export interface GeneratorModule {
  description: string;
  /** The JSON Schema of each option. */
  properties: Record<string, object>;
  required?: string[];
}
