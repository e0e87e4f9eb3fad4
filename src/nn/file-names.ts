// Apart from the models, so that their files can be read without loading TensorFlow.js.
export const SCORER_FILES = ['config.json', 'model.safetensors'] as const;

/** Those of a Hugging Face model folder. */
export const MODEL_FILES = [
  'config.json',
  'tokenizer.json',
  'tokenizer_config.json',
  'model.safetensors',
] as const;

export const MODEL_CURE = 'Copy the model again, or train again with --overwrite.';
