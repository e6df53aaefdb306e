//! One training episode: a narrow beam search on a scrambled board, and the gradient from its tree.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault};

use crate::features::{Features, WEIGHT_COUNT, WEIGHT_UNIT, compute_distance_prior};

/// The size of a packed state in bytes.
const STATE_BYTES: usize = 256;
/// The weight of the descendants' survival in a level's training target, as λ in TD(λ). The rest
/// comes from the next level's scores. Values below 1 add bias but reduce variance.
const TRACE_DECAY: f32 = 0.97;
/// Smaller gradient terms are skipped to save time.
const MIN_CREDIT: f32 = 0.02;
/// A beam fails at a depth of this multiple of the Manhattan distance, plus the margin.
const MAX_DEPTH_FACTOR: usize = 3;
const MAX_DEPTH_MARGIN: usize = 40;
/// The number of levels after which the duplicate filter is cleared.
const DUPLICATE_FILTER_LEVELS: usize = 32;
/// The action of the root, which is the inverse of no move.
const NO_ACTION: usize = 4;

#[derive(Clone)]
struct Board {
    tiles: [u8; STATE_BYTES],
    cells: [u8; STATE_BYTES],
}

/// A node of the search tree: its parent's index in the previous level, its action and its score.
#[derive(Clone, Copy)]
struct TreeNode {
    parent: usize,
    action: usize,
    score: f32,
    distance: u32,
    hash: u64,
}

/// A shape and a goal. Tile `i` has goal cell `i`, except that the blank and the tile at
/// `goal_blank` are swapped.
pub struct TrainingProblem {
    rows: usize,
    cols: usize,
    features: Features<STATE_BYTES>,
    goal: Board,
}

impl TrainingProblem {
    pub fn new(rows: usize, cols: usize, goal_blank: usize) -> Self {
        let mut tiles: Vec<u32> = (0..(rows * cols) as u32).collect();
        tiles.swap(0, goal_blank);
        let bytes = std::array::from_fn(|cell| tiles.get(cell).map_or(0, |&tile| tile as u8));
        let goal = Board { tiles: bytes, cells: bytes };
        Self { rows, cols, features: Features::new(cols, &tiles), goal }
    }

    /// Returns the cell to which `action` moves the blank, if the move is legal.
    fn get_blank_target(&self, board: &Board, action: usize) -> Option<usize> {
        let (blank, cols) = (board.cells[0] as u32, self.cols as u32);
        let cell = match action {
            0 => blank.checked_sub(cols)?,
            1 => Some(blank + cols).filter(|&cell| cell < self.rows as u32 * cols)?,
            2 => (blank % cols > 0).then(|| blank - 1)?,
            _ => Some(blank + 1).filter(|cell| cell % cols > 0)?,
        };
        Some(cell as usize)
    }

    fn apply_action(&self, board: &Board, action: usize) -> Board {
        let (mut next, to) = (board.clone(), usize::from(board.cells[0]));
        let from = self.get_blank_target(board, action).expect("a legal move");
        next.tiles.swap(from, to);
        next.cells.swap(0, usize::from(board.tiles[from]));
        next
    }

    /// Adds `amount` to the gradient of each feature that a move creates, and subtracts it from
    /// each that it removes.
    fn add_move_gradient(&self, board: &Board, action: usize, amount: f32, gradient: &mut [f32]) {
        let (from, to) =
            (self.get_blank_target(board, action).expect("legal"), usize::from(board.cells[0]));
        let tile = usize::from(board.tiles[from]);
        for (tile, cell, sign) in
            [(tile, to, 1.0), (tile, from, -1.0), (0, from, 1.0), (0, to, -1.0)]
        {
            self.features.visit_single_tile_features(tile, cell, |feature| {
                gradient[feature] += sign * amount
            });
        }
        self.features.visit_changed_features(
            (&board.tiles, &board.cells),
            [from, to],
            action,
            |old, new| {
                gradient[old] -= amount;
                gradient[new] += amount;
            },
        );
    }

    /// Solves the board that results from the legal actions in `scramble`, and adds to `gradient`.
    /// Returns the solution length, if the beam reached the goal, and the board's Manhattan
    /// distance.
    pub fn run_episode(
        &self,
        scramble: impl Iterator<Item = usize>,
        width: usize,
        weights: &[i16; WEIGHT_COUNT],
        gradient: &mut [f32],
    ) -> (Option<usize>, u32) {
        let (mut start, mut scramble_actions) = (self.goal.clone(), Vec::new());
        for action in scramble {
            if self.get_blank_target(&start, action).is_some() {
                start = self.apply_action(&start, action);
                scramble_actions.push(action);
            }
        }
        let tree = self.run_beam_search(start.clone(), width, weights);
        let (root, end) = (tree[0][0].0, tree[tree.len() - 1][0].0);
        if end.distance == 0 {
            self.add_survival_gradient(&tree, gradient);
            return (Some(tree.len() - 1), root.distance);
        }
        // The beam failed: raise the score of its last board, and lower the score of the goal.
        tree[1..].iter().zip(&tree).rfold(0, |index, (level, parent_level)| {
            let node = level[index].0;
            self.add_move_gradient(&parent_level[node.parent].1, node.action, -1.0, gradient);
            node.parent
        });
        scramble_actions.iter().rfold(start, |board, action| {
            self.add_move_gradient(&board, action ^ 1, 1.0, gradient);
            self.apply_action(&board, action ^ 1)
        });
        (None, root.distance)
    }

    fn run_beam_search(
        &self,
        start: Board,
        width: usize,
        weights: &[i16; WEIGHT_COUNT],
    ) -> Vec<Vec<(TreeNode, Board)>> {
        let (cells, hasher) = (self.rows * self.cols, BuildHasherDefault::<ahash::AHasher>::new());
        let single_tile_terms: Vec<(i32, u32, u64)> = (0..cells * cells)
            .map(|index| {
                let mut sum = 0;
                let add = |feature: usize| sum += i32::from(weights[feature]);
                let distance =
                    self.features.visit_single_tile_features(index / cells, index % cells, add);
                (sum + compute_distance_prior(distance), distance, hasher.hash_one(index))
            })
            .collect();
        let single_tile_terms =
            |tile: u8, cell: usize| single_tile_terms[usize::from(tile) * cells + cell];
        let distance = (0..cells).map(|cell| single_tile_terms(start.tiles[cell], cell).1).sum();
        let root = TreeNode { parent: 0, action: NO_ACTION, score: 0.0, distance, hash: 0 };
        let (mut tree, mut visited) =
            (vec![vec![(root, start)]], HashSet::with_hasher(hasher.clone()));
        while let [.., level] = &tree[..]
            && level[0].0.distance > 0
            && tree.len() < distance as usize * MAX_DEPTH_FACTOR + MAX_DEPTH_MARGIN
        {
            let mut children = Vec::with_capacity(3 * level.len());
            for (parent, (node, board)) in level.iter().enumerate() {
                for action in (0..4).filter(|action| action ^ 1 != node.action) {
                    let Some(from) = self.get_blank_target(board, action) else { continue };
                    let (tile, to) = (board.tiles[from], usize::from(board.cells[0]));
                    let (old, new) = (single_tile_terms(tile, from), single_tile_terms(tile, to));
                    let (distance, hash) =
                        (node.distance + new.1 - old.1, node.hash ^ old.2 ^ new.2);
                    if !visited.insert(hash) {
                        continue;
                    }
                    let mut score_delta =
                        new.0 - old.0 + single_tile_terms(0, from).0 - single_tile_terms(0, to).0;
                    self.features.visit_changed_features(
                        (&board.tiles, &board.cells),
                        [from, to],
                        action,
                        |old, new| {
                            score_delta += i32::from(weights[new]) - i32::from(weights[old]);
                        },
                    );
                    let score = node.score + score_delta as f32 / WEIGHT_UNIT as f32;
                    children.push(TreeNode { parent, action, score, distance, hash });
                }
            }
            if let Some(&goal) = children.iter().find(|node| node.distance == 0) {
                children = vec![goal];
            } else if children.len() > width {
                children.select_nth_unstable_by(width, |a, b| a.score.total_cmp(&b.score));
                children.truncate(width);
            } else if children.is_empty() {
                break;
            }
            if tree.len() % DUPLICATE_FILTER_LEVELS == 0 {
                visited.clear();
            }
            let board = |node: &TreeNode| self.apply_action(&level[node.parent].1, node.action);
            tree.push(children.iter().map(|node| (*node, board(node))).collect());
        }
        tree
    }

    /// Adds the gradient of each level's cross-entropy between the softmax of its scores and the
    /// survival of its nodes' descendants. A board's score is a sum over its moves, so each move is
    /// updated once for its whole subtree.
    fn add_survival_gradient(&self, tree: &[Vec<(TreeNode, Board)>], gradient: &mut [f32]) {
        // For each node: its share of the surviving descendants, and the total gradient of its
        // subtree.
        let mut backups = vec![(1.0_f32, 0.0_f32)];
        for (level, parent_level) in tree[1..].iter().zip(tree).rev() {
            let min_score = level.iter().map(|node| node.0.score).fold(f32::MAX, f32::min);
            let odds: Vec<f32> =
                level.iter().map(|node| (min_score - node.0.score).exp()).collect();
            let (total, mut next) =
                (odds.iter().sum::<f32>(), vec![(0.0, 0.0); parent_level.len()]);
            for (((node, _), odds), (survival_share, credit)) in level.iter().zip(odds).zip(backups)
            {
                let credit = credit + survival_share - odds / total;
                if credit.abs() > MIN_CREDIT {
                    self.add_move_gradient(
                        &parent_level[node.parent].1,
                        node.action,
                        credit,
                        gradient,
                    );
                }
                next[node.parent].0 +=
                    TRACE_DECAY * survival_share + (1.0 - TRACE_DECAY) * odds / total;
                next[node.parent].1 += credit;
            }
            backups = next;
        }
    }
}
